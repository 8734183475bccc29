using System;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Bobbin.Client.Http;
using Bobbin.Client.Upload;

namespace Bobbin.Client
{
    /// <summary>Sends a request that may name local files, after those files.</summary>
    internal sealed class Submitter
    {
        private readonly Gateway gateway;
        private readonly Uploader uploader;

        public Submitter(Gateway gateway, Uploader uploader)
        {
            this.gateway = gateway;
            this.uploader = uploader;
        }

        public async Task<T> CreateAsync<T>(Route route, JsonObject body, SubmitOptions options,
            Func<JsonValue, T> read, CancellationToken cancellationToken)
        {
            options = options ?? new SubmitOptions();
            Require.That(options.IdempotencyKey != null || !options.RetryFailed, "RetryFailed needs an IdempotencyKey");
            string key = options.IdempotencyKey ?? Guid.NewGuid().ToString();
            Require.That(
                key.Length >= 1 && key.Length <= 500 && key.All(c => c >= ' ' && c <= '~') && key == key.Trim(),
                "An IdempotencyKey must be 1 to 500 printable ASCII characters, with no space at either end");
            route = route.With("retryFailed", options.RetryFailed ? "true" : null);
            try
            {
                byte[] json = await UploadAsync(body, options.UploadProgress, cancellationToken).ConfigureAwait(false);
                return await gateway.SendAsync(HttpMethod.Post, route, json, read, cancellationToken, key)
                    .ConfigureAwait(false);
            }
            catch (BobbinException e)
            {
                e.IdempotencyKey = key;
                throw;
            }
        }

        public async Task<T> SendAsync<T>(HttpMethod method, Route route, JsonObject body, Func<JsonValue, T> read,
            CancellationToken cancellationToken)
        {
            byte[] json = await UploadAsync(body, null, cancellationToken).ConfigureAwait(false);
            return await gateway.SendAsync(method, route, json, read, cancellationToken).ConfigureAwait(false);
        }

        private async Task<byte[]> UploadAsync(
            JsonObject body, IProgress<UploadProgress> progress, CancellationToken cancellationToken)
        {
            JsonObject own = body.Snapshot();
            return own.ToBytes(
                await uploader.UploadAsync(own.Resources, progress, cancellationToken).ConfigureAwait(false));
        }
    }
}
