using System.Collections.Generic;
using System.Linq;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    public sealed class JobQuery
    {
        /// <summary>Any of these.</summary>
        public IList<State> States { get; } = new List<State>();

        /// <summary>All of these.</summary>
        public IDictionary<string, string> Labels { get; } = new Dictionary<string, string>();

        /// <summary>That key's job, and its retries.</summary>
        public string IdempotencyKey { get; set; }

        /// <summary>For an admin, or for that user's proxy.</summary>
        public string User { get; set; }

        public int? PageSize { get; set; }

        internal Route ToRoute()
        {
            return new Route("jobs")
                .WithEach("state", States)
                .WithEach("label", Labels.Select(label => label.Key + "=" + label.Value))
                .With("key", IdempotencyKey)
                .With("user", User)
                .With("limit", PageSize);
        }
    }
}
