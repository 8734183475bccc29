using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Bobbin.Client.Http;

namespace Bobbin.Client
{
    /// <summary>A CancellationToken ends a call, never a run: CancelAsync does that.</summary>
    public sealed class IncrementalRunsClient
    {
        private const string Root = "incremental-runs";

        private readonly Gateway gateway;
        private readonly Submitter submitter;

        internal IncrementalRunsClient(Gateway gateway, Submitter submitter)
        {
            this.gateway = gateway;
            this.submitter = submitter;
        }

        /// <summary>Says what a run would read. It starts nothing. If there is a Job, its files are uploaded.</summary>
        public Task<Plan> PlanAsync(IncrementalRequest run, CancellationToken cancellationToken = default)
        {
            JsonObject body = Require.NotNull(run, nameof(run)).ToJson();
            return submitter.SendAsync(HttpMethod.Post, new Route("plans"), body, Plan.Read, cancellationToken);
        }

        public Task<IncrementalRun> SubmitAsync(
            IncrementalRequest run, SubmitOptions options = null, CancellationToken cancellationToken = default)
        {
            JsonObject body = Require.NotNull(run, nameof(run)).ToJson();
            return submitter.CreateAsync(new Route(Root), body, options, IncrementalRun.Read, cancellationToken);
        }

        /// <summary>Submits, and waits until the run is final. One that fails is returned, not thrown.</summary>
        public async Task<IncrementalRun> RunAsync(
            IncrementalRequest run, SubmitOptions options = null, CancellationToken cancellationToken = default)
        {
            IncrementalRun accepted = await SubmitAsync(run, options, cancellationToken).ConfigureAwait(false);
            return await WaitAsync(accepted.Id, null, cancellationToken).ConfigureAwait(false);
        }

        public Task<IncrementalRun> GetAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.GetAsync(new Route(Root, id), IncrementalRun.Read, cancellationToken);
        }

        /// <summary>The latest. Before the first, it throws NotFoundException.</summary>
        public Task<Plan> GetPlanAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.GetAsync(new Route(Root, id, "plan"), Plan.Read, cancellationToken);
        }

        /// <summary>Newest first.</summary>
        public Task<Page<IncrementalRun>> ListAsync(int? pageSize = null, CancellationToken cancellationToken = default)
        {
            Route route = new Route(Root).With("limit", pageSize);
            return new Listing<IncrementalRun>(gateway, route, "runs", IncrementalRun.Read)
                .ReadAsync(null, cancellationToken);
        }

        /// <summary>Until the run is final. The progress hears of each change.</summary>
        public Task<IncrementalRun> WaitAsync(
            string id, IProgress<IncrementalRun> progress = null, CancellationToken cancellationToken = default)
        {
            return LongPoll.UntilFinalAsync(
                gateway, new Route(Root, id), (json, last) => IncrementalRun.Read(json), progress, cancellationToken);
        }

        public Task<IncrementalRun> CancelAsync(string id, CancellationToken cancellationToken = default)
        {
            return gateway.PostAsync(new Route(Root, id, "cancel"), null, IncrementalRun.Read, cancellationToken);
        }
    }
}
