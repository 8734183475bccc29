using System.Collections.Generic;
using System.Linq;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>
    /// A job or an incremental run, alone or in a workflow. What is left null has the gateway's default.
    /// </summary>
    public abstract class WorkRequest
    {
        internal WorkRequest()
        {
        }

        /// <summary>Required in a workflow.</summary>
        public string Name { get; set; }

        /// <summary>Only in a workflow: the names of the jobs that must succeed first.</summary>
        public IList<string> DependsOn { get; } = new List<string>();

        /// <summary>Fields that this client has no property for, as strings, numbers, lists and dictionaries.</summary>
        public IDictionary<string, object> AdditionalFields { get; } = new Dictionary<string, object>();

        internal static List<JsonObject> ToSteps(IEnumerable<WorkRequest> jobs)
        {
            return jobs.Select(job => Require.NotNull(job, nameof(jobs)).ToStep()).ToList();
        }

        internal JsonObject ToJson()
        {
            return new JsonObject { ["name"] = Name, ["dependsOn"] = DependsOn }.With(Fields()).With(AdditionalFields);
        }

        internal virtual JsonObject ToStep() => ToJson();

        internal abstract JsonObject Fields();
    }
}
