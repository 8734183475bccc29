using System;
using System.Collections.Generic;
using System.Linq;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>A window of days, and the job that brings its output up to date.</summary>
    public sealed class IncrementalRequest : WorkRequest
    {
        /// <summary>Folders with a folder for each day. A string converts to one.</summary>
        public IList<IncrementalInput> Inputs { get; } = new List<IncrementalInput>();

        public string Output { get; set; }
        public IncrementalMode? Mode { get; set; }
        public DateTime? StartDate { get; set; }
        public DateTime? EndDate { get; set; }
        public int? NumDays { get; set; }
        public int? DaysAgo { get; set; }
        public DateTime? AsOf { get; set; }
        public bool? ReusePreviousOutput { get; set; }
        public bool? CanSubtract { get; set; }
        public int? MaxDaysToProcess { get; set; }
        public bool? FailOnMissing { get; set; }
        public string Marker { get; set; }
        public TimeSpan? QuietPeriod { get; set; }
        public int? NumReducers { get; set; }
        public IDictionary<string, string> Properties { get; } = new Dictionary<string, string>();
        public int? Retention { get; set; }
        public string Version { get; set; }

        /// <summary>Runs once for each pass, and learns what to read through Value.Plan.</summary>
        public JobRequest Job { get; set; }

        public TimeSpan? Timeout { get; set; }
        public TimeSpan? WaitForMissing { get; set; }

        internal override JsonObject Fields()
        {
            return new JsonObject {
                ["inputs"] = Inputs.Select(input => input?.ToJson()).ToList(),
                ["output"] = Output,
                ["mode"] = Mode,
                ["startDate"] = StartDate,
                ["endDate"] = EndDate,
                ["numDays"] = NumDays,
                ["daysAgo"] = DaysAgo,
                ["asOf"] = AsOf,
                ["reusePreviousOutput"] = ReusePreviousOutput,
                ["canSubtract"] = CanSubtract,
                ["maxDaysToProcess"] = MaxDaysToProcess,
                ["failOnMissing"] = FailOnMissing,
                ["marker"] = Marker,
                ["quietPeriod"] = QuietPeriod,
                ["numReducers"] = NumReducers,
                ["properties"] = Properties,
                ["retention"] = Retention,
                ["version"] = Version,
                ["job"] = Job?.ToJson(),
                ["timeout"] = Timeout,
                ["waitForMissing"] = WaitForMissing,
            };
        }

        internal override JsonObject ToStep() => new JsonObject { ["kind"] = "incremental" }.With(ToJson());
    }

    public enum IncrementalMode
    {
        Collapse,
        Preserve
    }

    public sealed class IncrementalInput
    {
        public IncrementalInput(string path)
        {
            Path = Require.NotNull(path, nameof(path));
        }

        public string Path { get; }
        public string Marker { get; set; }
        public TimeSpan? QuietPeriod { get; set; }

        public static implicit operator IncrementalInput(string path) => new IncrementalInput(path);

        internal JsonObject ToJson() => new JsonObject { ["path"] = Path, ["marker"] = Marker,
            ["quietPeriod"] = QuietPeriod };
    }
}
