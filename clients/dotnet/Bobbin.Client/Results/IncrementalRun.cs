using System.Collections.Generic;

namespace Bobbin.Client
{
    public sealed class IncrementalRun : Work
    {
        private IncrementalRun(JsonValue json) : base(json)
        {
        }

        public string WorkflowId => Json["workflow"].Text;

        /// <summary>The committed folder.</summary>
        public string Output => Json["output"].Text;

        public IReadOnlyList<Pass> Passes => Json["passes"].ToList(json => new Pass(json));

        internal static IncrementalRun Read(JsonValue json) => new IncrementalRun(json);
    }

    public sealed class Pass : Answer
    {
        internal Pass(JsonValue json) : base(json)
        {
        }

        public int Number => Json["number"].ToInt32() ?? 0;
        public string JobId => Json["job"].Text;

        /// <summary>running, committing, committed, discarded or failed.</summary>
        public string State => Json["state"].Text;

        public string Output => Json["output"].Text;
        public DateRange Dates => DateRange.Read(Json);
        public long BytesToRead => Json["bytesToRead"].ToInt64() ?? 0;
        public long BytesFromScratch => Json["bytesFromScratch"].ToInt64() ?? 0;
    }
}
