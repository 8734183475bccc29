using System.Collections.Generic;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>
    /// A job that runs a tool. Each file is the name of one of its Resources, a cluster URI or an absolute path.
    /// </summary>
    public abstract class ToolJob : JobRequest
    {
        internal ToolJob(string kind) : base(kind)
        {
        }

        public IList<Value> Args { get; } = new List<Value>();
        public IDictionary<string, Value> Conf { get; } = new Dictionary<string, Value>();
        public IList<string> Files { get; } = new List<string>();

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["args"] = Args,
                ["conf"] = Conf,
                ["files"] = Files,
            };
        }
    }

    public sealed class MapReduceJob : ToolJob
    {
        public MapReduceJob() : base("mapreduce")
        {
        }

        public string Jar { get; set; }
        public string MainClass { get; set; }

        /// <summary>A finished Hadoop configuration, in place of MainClass and Args.</summary>
        public string JobXml { get; set; }

        public IList<string> LibJars { get; } = new List<string>();
        public IList<string> Archives { get; } = new List<string>();

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["jar"] = Jar,
                ["mainClass"] = MainClass,
                ["jobXml"] = JobXml,
                ["libJars"] = LibJars,
                ["archives"] = Archives,
            };
        }
    }

    public sealed class StreamingJob : ToolJob
    {
        public StreamingJob() : base("streaming")
        {
        }

        public IList<Value> Input { get; } = new List<Value>();
        public Value Output { get; set; }
        public Value Mapper { get; set; }
        public Value Reducer { get; set; }
        public Value Combiner { get; set; }
        public Value InputReader { get; set; }
        public IList<string> LibJars { get; } = new List<string>();
        public IList<string> Archives { get; } = new List<string>();

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["input"] = Input,
                ["output"] = Output,
                ["mapper"] = Mapper,
                ["reducer"] = Reducer,
                ["combiner"] = Combiner,
                ["inputReader"] = InputReader,
                ["libJars"] = LibJars,
                ["archives"] = Archives,
            };
        }
    }

    public sealed class SparkJob : ToolJob
    {
        public SparkJob() : base("spark")
        {
        }

        /// <summary>The jar or Python file.</summary>
        public string File { get; set; }

        public string ClassName { get; set; }
        public IList<string> Jars { get; } = new List<string>();
        public IList<string> PyFiles { get; } = new List<string>();
        public IList<string> Archives { get; } = new List<string>();

        /// <summary>Each as group:artifact:version.</summary>
        public IList<Value> Packages { get; } = new List<Value>();

        public string PythonEnv { get; set; }
        public string DriverMemory { get; set; }
        public int? DriverCores { get; set; }
        public string ExecutorMemory { get; set; }
        public int? ExecutorCores { get; set; }
        public int? NumExecutors { get; set; }
        public SparkDeployMode? DeployMode { get; set; }

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["file"] = File,
                ["className"] = ClassName,
                ["jars"] = Jars,
                ["pyFiles"] = PyFiles,
                ["archives"] = Archives,
                ["packages"] = Packages,
                ["pythonEnv"] = PythonEnv,
                ["driverMemory"] = DriverMemory,
                ["driverCores"] = DriverCores,
                ["executorMemory"] = ExecutorMemory,
                ["executorCores"] = ExecutorCores,
                ["numExecutors"] = NumExecutors,
                ["deployMode"] = DeployMode,
            };
        }
    }

    public enum SparkDeployMode
    {
        Cluster,
        Client
    }

    public abstract class ScriptJob : ToolJob
    {
        internal ScriptJob(string kind) : base(kind)
        {
        }

        /// <summary>The script itself, in place of File.</summary>
        public Value Execute { get; set; }

        public string File { get; set; }
        public IList<string> LibJars { get; } = new List<string>();

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["execute"] = Execute,
                ["file"] = File,
                ["libJars"] = LibJars,
            };
        }
    }

    public sealed class HiveJob : ScriptJob
    {
        public HiveJob() : base("hive")
        {
        }
    }

    public sealed class PigJob : ScriptJob
    {
        public PigJob() : base("pig")
        {
        }
    }

    public sealed class SqoopJob : ToolJob
    {
        public SqoopJob() : base("sqoop")
        {
        }

        public string OptionsFile { get; set; }

        /// <summary>A cluster folder of jars, or a resource that is an archive.</summary>
        public string LibDir { get; set; }

        public IList<string> LibJars { get; } = new List<string>();

        internal override JsonObject Fields()
        {
            return new JsonObject(base.Fields()) {
                ["optionsFile"] = OptionsFile,
                ["libDir"] = LibDir,
                ["libJars"] = LibJars,
            };
        }
    }
}
