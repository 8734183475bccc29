using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Bobbin.Client.Http
{
    /// <summary>A path under /v1 with its query. All that goes into it is escaped.</summary>
    internal sealed class Route
    {
        /// <summary>Less than the 30 seconds after which some proxies close a silent connection.</summary>
        private static readonly TimeSpan LongPoll = TimeSpan.FromSeconds(25);

        private readonly string text;

        public Route(params string[] segments) : this("v1/" + string.Join("/", segments.Select(Segment)), TimeSpan.Zero)
        {
        }

        private Route(string text, TimeSpan hold)
        {
            this.text = text;
            Hold = hold;
        }

        /// <summary>How long the gateway may rightly take to answer.</summary>
        public TimeSpan Hold { get; }

        public static string Duration(TimeSpan span) => FormattableString.Invariant(
            $"{(long)span.TotalMilliseconds}ms");

        /// <summary>A null is left out.</summary>
        public Route With(string name, object value)
        {
            if (value == null)
            {
                return this;
            }
            string escaped = Uri.EscapeDataString(Convert.ToString(value, CultureInfo.InvariantCulture));
            return new Route(text + (text.Contains("?") ? "&" : "?") + name + "=" + escaped, Hold);
        }

        public Route WithEach<T>(string name, IEnumerable<T> values)
        {
            return values.Aggregate(this, (route, value) => route.With(name, value));
        }

        public Route Held() => With("wait", Duration(LongPoll)).Taking(LongPoll);

        public Route Taking(TimeSpan hold) => new Route(text, hold);

        public override string ToString() => text;

        private static string Segment(string name)
        {
            Require.That(!string.IsNullOrEmpty(name) && name != "." && name != ".." && name.Length <= 1000,
                "An id or a name must have 1 to 1,000 characters, and be neither . nor ..");
            return Uri.EscapeDataString(name);
        }
    }
}
