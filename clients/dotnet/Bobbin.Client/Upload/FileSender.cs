using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Bobbin.Client.Http;

namespace Bobbin.Client.Upload
{
    /// <summary>
    /// Sends one file: a large one straight to storage if that can be done, and any other through the gateway.
    /// </summary>
    internal sealed class FileSender
    {
        private const long DirectFrom = 32 * 1024 * 1024;

        private static readonly TimeSpan Verification = TimeSpan.FromMinutes(15);

        private readonly Gateway gateway;
        private readonly Transport transport;
        private readonly LocalFile file;
        private readonly Action<long> advanced;
        private long furthest;

        /// <summary>The action is told of each byte once, however often that is sent.</summary>
        public FileSender(Gateway gateway, Transport transport, LocalFile file, Action<long> advanced)
        {
            this.gateway = gateway;
            this.transport = transport;
            this.file = file;
            this.advanced = advanced;
        }

        public async Task SendAsync(CancellationToken cancellationToken)
        {
            string stored = file.Size < DirectFrom ? null : await StoreAsync(cancellationToken).ConfigureAwait(false);
            if (stored == null)
            {
                var route = new Route("resources", file.Sha256);
                await gateway
                    .ExchangeAsync(
                        HttpMethod.Put, route, Attach, exchange => exchange.ReadJsonAsync(), cancellationToken)
                    .ConfigureAwait(false);
            }
            else
            {
                Route route = new Route("resources", file.Sha256, "uploads", stored, "complete").Taking(Verification);
                await gateway.PostAsync(route, null, json => json, cancellationToken).ConfigureAwait(false);
            }
        }

        /// <summary>
        /// The upload's id, or null if the gateway offers no such way or storage did not take the file.
        /// </summary>
        private async Task<string> StoreAsync(CancellationToken cancellationToken)
        {
            JsonValue grant = null;
            try
            {
                var body = new JsonObject { ["size"] = file.Size };
                var route = new Route("resources", file.Sha256, "uploads");
                grant = await gateway.PostAsync(route, body, json => json, cancellationToken).ConfigureAwait(false);
                var call = new Call<bool> { Method = HttpMethod.Put, Address = new Uri(grant["url"].Text) };
                call.Prepare = exchange =>
                {
                    Attach(exchange);
                    foreach (var header in grant["headers"].ToStringsByName())
                    {
                        exchange.Request.Headers.Add(header.Key, header.Value);
                    }
                    return Task.CompletedTask;
                };
                call.Read = exchange => Task.FromResult(true);
                await transport.TryAsync(call, cancellationToken).ConfigureAwait(false);
                return grant["id"].Text;
            }
            catch (BobbinException e) when (grant != null || (e as RequestFailedException)?.Code == "unsupported")
            {
                return null;
            }
        }

        private void Attach(Exchange exchange)
        {
            exchange.Request.Content = new FileContent(file,
                position =>
                {
                    exchange.Progressed();
                    if (position > furthest)
                    {
                        advanced(position - furthest);
                        furthest = position;
                    }
                });
        }
    }
}
