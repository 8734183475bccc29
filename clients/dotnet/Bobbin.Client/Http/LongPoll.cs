using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Bobbin.Client.Http
{
    internal static class LongPoll
    {
        private static readonly TimeSpan IdlePause = TimeSpan.FromMilliseconds(250);

        /// <summary>
        /// Polls until an answer is enough, and reports each change. A poll is given the last answer, or null, and
        /// returns that same object if there is no news. One that does so without having been held is followed by a
        /// pause.
        /// </summary>
        public static async Task<T> UntilAsync<T>(
            Func<T, Task<T>> poll, Func<T, bool> isEnough, IProgress<T> progress, CancellationToken cancellationToken)
            where T : class
        {
            T last = null;
            while (last == null || !isEnough(last))
            {
                var held = Stopwatch.StartNew();
                T now = await poll(last).ConfigureAwait(false);
                if (now != last)
                {
                    progress?.Report(now);
                }
                else if (held.Elapsed < IdlePause)
                {
                    await Task.Delay(IdlePause, cancellationToken).ConfigureAwait(false);
                }
                last = now;
            }
            return last;
        }

        /// <summary>For what has a revision. Unless someone follows its progress, only its end is waited for.</summary>
        public static Task<T> UntilFinalAsync<T>(Gateway gateway, Route route, Func<JsonValue, T, T> read,
            IProgress<T> progress, CancellationToken cancellationToken)
            where T : Work
        {
            Func<T, Task<T>> poll = last =>
            {
                long? known = last?.Json["revision"].ToInt64();
                Route next = progress == null ? route.Held() : last == null ? route : route.With("since", known).Held();
                return gateway.GetAsync(next, json => IsNews(json, last) ? read(json, last) : last, cancellationToken);
            };
            return UntilAsync(poll, work => work.IsFinal, progress, cancellationToken);
        }

        private static bool IsNews(JsonValue json, Work last)
        {
            return last == null || json["revision"].Text != last.Json["revision"].Text ||
                json["state"].Text != last.Json["state"].Text;
        }
    }
}
