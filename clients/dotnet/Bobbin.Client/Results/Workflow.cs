using System;
using System.Collections.Generic;
using System.Linq;

namespace Bobbin.Client
{
    public class WorkflowSummary : Work
    {
        internal WorkflowSummary(JsonValue json) : base(json)
        {
        }

        public bool IsOpen => Json["open"].ToBoolean();
        public bool IsSuspended => Json["suspended"].ToBoolean();

        /// <summary>No job is unfinished. An open workflow may still get more.</summary>
        public bool AllFinished => Json["allFinished"].ToBoolean();

        public string RerunOf => Json["rerunOf"].Text;
        public IReadOnlyDictionary<string, string> Params => Json["params"].ToStringsByName();

        /// <summary>Of its jobs in that state.</summary>
        public int Count(State state) => Json["counts"][state.ToString()].ToInt32() ?? 0;
    }

    public sealed class Workflow : WorkflowSummary
    {
        private Workflow(JsonValue json, IReadOnlyList<WorkflowJob> jobs) : base(json)
        {
            Jobs = jobs;
        }

        public IReadOnlyList<WorkflowJob> Jobs { get; }

        public WorkflowJob this[string name] =>
            Jobs.FirstOrDefault(job => job.Name == name) ?? throw new KeyNotFoundException($"{Id} has no job {name}");

        internal static Workflow Read(JsonValue json) => new Workflow(json, json["jobs"].ToList(WorkflowJob.Read));

        /// <summary>From an answer that may list only the jobs that have changed.</summary>
        internal static Workflow Update(JsonValue json, Workflow last)
        {
            IEnumerable<WorkflowJob> both = (last?.Jobs ?? Array.Empty<WorkflowJob>()).Concat(Read(json).Jobs);
            return new Workflow(json, both.GroupBy(job => job.Name).Select(versions => versions.Last()).ToList());
        }
    }

    /// <summary>A job or an incremental run, as its workflow has it.</summary>
    public sealed class WorkflowJob : Answer
    {
        private WorkflowJob(JsonValue json) : base(json)
        {
        }

        public string Name => Json["name"].Text;
        public string Id => Json["id"].Text;
        public State State => new State(Json["state"].Text);
        public string Message => Json["message"].Text;
        public DateTimeOffset? SubmittedAt => Json["submittedAt"].ToTime();
        public IReadOnlyList<string> DependsOn => Json["dependsOn"].ToStrings();

        /// <summary>For an incremental step that has started.</summary>
        public string RunId => Json["run"].Text;

        /// <summary>Only from GetJobAsync.</summary>
        public string MapReduceJobId => Json["mapReduceJobId"].Text;

        /// <summary>Only from GetJobAsync.</summary>
        public Job Job => Json["job"].IsNull ? null : Job.Read(Json["job"]);

        internal static WorkflowJob Read(JsonValue json) => new WorkflowJob(json);
    }
}
