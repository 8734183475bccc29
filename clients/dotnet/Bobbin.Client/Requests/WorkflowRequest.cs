using System;
using System.Collections.Generic;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>A graph of jobs. What is left null has the gateway's default.</summary>
    public sealed class WorkflowRequest
    {
        public string Name { get; set; }
        public IList<WorkRequest> Jobs { get; } = new List<WorkRequest>();
        public IDictionary<string, string> Params { get; } = new Dictionary<string, string>();
        public FailurePolicy? OnFailure { get; set; }
        public int? MaxRunning { get; set; }
        public TimeSpan? Timeout { get; set; }

        /// <summary>Jobs can be added, and it is not final until it is closed.</summary>
        public bool? Open { get; set; }

        public bool? Suspended { get; set; }

        /// <summary>Fields that this client has no property for, as strings, numbers, lists and dictionaries.</summary>
        public IDictionary<string, object> AdditionalFields { get; } = new Dictionary<string, object>();

        internal JsonObject ToJson()
        {
            var fields = new JsonObject {
                ["name"] = Name,
                ["jobs"] = WorkRequest.ToSteps(Jobs),
                ["params"] = Params,
                ["onFailure"] = OnFailure,
                ["maxRunning"] = MaxRunning,
                ["timeout"] = Timeout,
                ["open"] = Open,
                ["suspended"] = Suspended,
            };
            return fields.With(AdditionalFields);
        }
    }

    /// <summary>What a workflow does when one of its jobs fails or is cancelled.</summary>
    public enum FailurePolicy
    {
        FinishPossible,
        FinishRunning,
        CancelAll
    }
}
