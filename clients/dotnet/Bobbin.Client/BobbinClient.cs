using System;
using Bobbin.Client.Http;
using Bobbin.Client.Upload;

namespace Bobbin.Client
{
    /// <summary>A gateway. Make one and share it: it is thread-safe, and keeps its connections open.</summary>
    public sealed class BobbinClient : IDisposable
    {
        private readonly Transport transport;

        public BobbinClient(Uri address, Credential credential, BobbinClientOptions options = null)
        {
            options = options ?? new BobbinClientOptions();
            options.Check(Require.NotNull(address, nameof(address)));
            Require.NotNull(credential, nameof(credential));
            transport = new Transport(address, options);
            var gateway = new Gateway(address, credential, transport);
            var submitter = new Submitter(gateway, new Uploader(gateway, transport, options));
            Jobs = new JobsClient(gateway, submitter);
            Workflows = new WorkflowsClient(gateway, submitter);
            IncrementalRuns = new IncrementalRunsClient(gateway, submitter);
        }

        public JobsClient Jobs { get; }
        public WorkflowsClient Workflows { get; }
        public IncrementalRunsClient IncrementalRuns { get; }

        /// <summary>For the gateway in BOBBIN_URL, with the token in BOBBIN_TOKEN.</summary>
        public static BobbinClient FromEnvironment(BobbinClientOptions options = null)
        {
            if (!Uri.TryCreate(Variable("BOBBIN_URL"), UriKind.Absolute, out Uri address))
            {
                throw new InvalidOperationException(
                    "BOBBIN_URL must be an address such as https://gateway.example.com");
            }
            return new BobbinClient(address, Credential.Token(Variable("BOBBIN_TOKEN")), options);
        }

        public void Dispose() => transport.Dispose();

        private static string Variable(string name)
        {
            string value = Environment.GetEnvironmentVariable(name);
            return string.IsNullOrWhiteSpace(value) ? throw new InvalidOperationException(name + " is not set") : value;
        }
    }
}
