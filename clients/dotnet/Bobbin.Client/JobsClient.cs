using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>A CancellationToken ends a call, never a job: CancelAsync does that.</summary>
    public sealed class JobsClient
    {
        private readonly Gateway gateway;
        private readonly Submitter submitter;

        internal JobsClient(Gateway gateway, Submitter submitter)
        {
            this.gateway = gateway;
            this.submitter = submitter;
        }

        /// <summary>Uploads the local files that the gateway lacks, and returns once the job is accepted.</summary>
        public Task<Job> SubmitAsync(
            JobRequest job, SubmitOptions options = null, CancellationToken cancellationToken = default)
        {
            JsonObject body = Require.NotNull(job, nameof(job)).ToJson();
            return submitter.CreateAsync(new Route("jobs"), body, options, Job.Read, cancellationToken);
        }

        /// <summary>Submits, and waits until the job is final. A job that fails is returned, not thrown.</summary>
        public async Task<Job> RunAsync(
            JobRequest job, SubmitOptions options = null, CancellationToken cancellationToken = default)
        {
            Job accepted = await SubmitAsync(job, options, cancellationToken).ConfigureAwait(false);
            return await WaitAsync(accepted.Id, null, cancellationToken).ConfigureAwait(false);
        }

        public Task<Job> GetAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.GetAsync(new Route("jobs", id), Job.Read, cancellationToken);
        }

        /// <summary>Up to 1,000 in one request, as they are stored. An unknown id is left out.</summary>
        public Task<IReadOnlyList<JobSummary>> GetManyAsync(
            IEnumerable<string> ids, CancellationToken cancellationToken = default)
        {
            var body = new JsonObject { ["ids"] = Require.NotNull(ids, nameof(ids)).ToArray() };
            return gateway.PostAsync(new Route("jobs", "status"), body,
                json => json["jobs"].ToList(job => new JobSummary(job)), cancellationToken);
        }

        /// <summary>Newest first.</summary>
        public Task<Page<JobSummary>> ListAsync(JobQuery query = null, CancellationToken cancellationToken = default)
        {
            Route route = (query ?? new JobQuery()).ToRoute();
            return new Listing<JobSummary>(gateway, route, "jobs", job => new JobSummary(job))
                .ReadAsync(null, cancellationToken);
        }

        /// <summary>Until the job is final. The progress hears of each change.</summary>
        public Task<Job> WaitAsync(
            string id, IProgress<Job> progress = null, CancellationToken cancellationToken = default)
        {
            return WaitAsync(id, job => job.IsFinal, progress, cancellationToken);
        }

        /// <summary>The job may still be CANCELLING when this returns.</summary>
        public Task<Job> CancelAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.PostAsync(new Route("jobs", id, "cancel"), null, Job.Read, cancellationToken);
        }

        /// <summary>Makes one new job from a failed or cancelled one, however often it is called.</summary>
        public Task<Job> RetryAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.PostAsync(new Route("jobs", id, "retry"), null, Job.Read, cancellationToken);
        }

        /// <summary>
        /// Copies what is there now. A negative offset counts from the end. By default the attempt is the last that
        /// started.
        /// </summary>
        public Task<LogPosition> ReadLogAsync(string id, LogName log, Stream destination, long offset = 0,
            int? attempt = null, CancellationToken cancellationToken = default)
        {
            return new LogReader(gateway, id, log, destination, cancellationToken).ReadAsync(attempt, offset);
        }

        /// <summary>
        /// Copies the output of each attempt in turn as it comes, each byte once, until the job is final.
        /// </summary>
        public async Task<LogPosition> FollowLogAsync(
            string id, LogName log, Stream destination, CancellationToken cancellationToken = default)
        {
            var reader = new LogReader(gateway, id, log, destination, cancellationToken);
            for (int attempt = 1;; attempt++)
            {
                await reader.FollowAsync(attempt).ConfigureAwait(false);
                Job job = await WaitAsync(id, now => now.IsFinal || now.Attempt > attempt, null, cancellationToken)
                              .ConfigureAwait(false);
                LogPosition end = await reader.FinishAsync().ConfigureAwait(false);
                if (job.Attempt <= attempt)
                {
                    return end;
                }
            }
        }

        private Task<Job> WaitAsync(
            string id, Func<Job, bool> isEnough, IProgress<Job> progress, CancellationToken cancellationToken)
        {
            var route = new Route("jobs", id);
            string version = null;
            Action<Exchange> prepare = exchange =>
            {
                if (version != null)
                {
                    exchange.Request.Headers.TryAddWithoutValidation("If-None-Match", version);
                }
            };
            Func<Exchange, Job, Task<Job>> read = async (exchange, last) =>
            {
                if (exchange.Status == 304)
                {
                    return last;
                }
                Job job = Job.Read(await exchange.ReadJsonAsync().ConfigureAwait(false));
                version = exchange.Header("ETag");
                return job;
            };
            Func<Job, Task<Job>> poll = last => gateway.ExchangeAsync(HttpMethod.Get,
                last == null ? route : route.Held(), prepare, exchange => read(exchange, last), cancellationToken);
            return LongPoll.UntilAsync(poll, isEnough, progress, cancellationToken);
        }
    }
}
