using System.Linq;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>
    /// Text for a job. A string converts to one and arrives byte for byte. The others stand for what is known only
    /// later.
    /// </summary>
    public sealed class Value
    {
        private readonly object[] parts;

        private Value(params object[] parts)
        {
            this.parts = parts;
        }

        public static Value Java => Named("ref", "java");
        public static Value HadoopClasspath => Named("ref", "hadoopClasspath");
        public static Value LogDir => Named("ref", "logDir");

        internal object Json => parts.Length == 1 ? parts[0] : new JsonObject { ["join"] = parts };

        public static implicit operator Value(string text) => text == null ? null : FromString(text);

        public static Value FromString(string text) => new Value(Require.NotNull(text, nameof(text)));

        /// <summary>That entry of the job's SecretEnv.</summary>
        public static Value Secret(string name) => Named("secret", name);

        /// <summary>That entry of the workflow's Params.</summary>
        public static Value Param(string name) => Named("param", name);

        /// <summary>An output of a job in DependsOn.</summary>
        public static Value Output(string job, string name) => Named("output", job + "." + name);

        /// <summary>For the job of an incremental run.</summary>
        public static Value Plan(PlanField field) => Named("plan", field);

        /// <summary>With nothing between them.</summary>
        public static Value Join(params Value[] values)
        {
            Require.That(values != null && !values.Contains(null), "A null cannot be joined");
            return new Value(values.SelectMany(value => value.parts).DefaultIfEmpty("").ToArray());
        }

        private static Value Named(string kind, object name)
        {
            return new Value(new JsonObject { [kind] = Require.NotNull(name, nameof(name)) });
        }
    }

    public enum PlanField
    {
        NewInputs,
        OldInputs,
        PreviousOutput,
        Output,
        Reducers,
        StartDate,
        EndDate
    }
}
