using System;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Bobbin.Client
{
    /// <summary>Who calls. It is sent to the gateway and to no other host.</summary>
    public abstract class Credential
    {
        internal Credential()
        {
        }

        public static Credential Token(string token) => new Fixed(Bearer(token));

        public static Credential Basic(string user, string password)
        {
            Require.That(
                !string.IsNullOrEmpty(user) && !user.Contains(":"), "The user must have a name, with no colon");
            string pair = user + ":" + Require.NotNull(password, nameof(password));
            return new Fixed("Basic " + Convert.ToBase64String(Encoding.UTF8.GetBytes(pair)));
        }

        /// <summary>
        /// The source is asked by one request at a time: at first, a minute before its token expires, and when the
        /// gateway refuses the token.
        /// </summary>
        public static Credential Refreshing(Func<CancellationToken, Task<ExpiringToken>> source)
        {
            return new Refreshed(Require.NotNull(source, nameof(source)));
        }

        /// <summary>
        /// The Authorization header. Given one that was refused, it is another if there can be another.
        /// </summary>
        internal abstract Task<string> HeaderAsync(string refused, CancellationToken cancellationToken);

        private static string Bearer(string token)
        {
            string bare = Require.NotNull(token, nameof(token)).Trim('\uFEFF', ' ', '\t', '\r', '\n');
            Require.That(bare.Length > 0 && bare.All(c => c >= ' ' && c <= '~'), "A token must be one line of ASCII");
            return "Bearer " + bare;
        }

        private sealed class Fixed : Credential
        {
            private readonly Task<string> header;

            public Fixed(string header)
            {
                this.header = Task.FromResult(header);
            }

            internal override Task<string> HeaderAsync(string refused, CancellationToken cancellationToken) => header;
        }

        private sealed class Refreshed : Credential
        {
            private readonly SemaphoreSlim turn = new SemaphoreSlim(1);
            private readonly Func<CancellationToken, Task<ExpiringToken>> source;
            private string header;
            private DateTimeOffset expiresOn;

            public Refreshed(Func<CancellationToken, Task<ExpiringToken>> source)
            {
                this.source = source;
            }

            internal override async Task<string> HeaderAsync(string refused, CancellationToken cancellationToken)
            {
                await turn.WaitAsync(cancellationToken).ConfigureAwait(false);
                try
                {
                    if (header == refused || expiresOn < DateTimeOffset.UtcNow.AddMinutes(1))
                    {
                        ExpiringToken token = await source(cancellationToken).ConfigureAwait(false);
                        header = Bearer(token?.Value);
                        expiresOn = token.ExpiresOn;
                    }
                    return header;
                }
                finally
                {
                    turn.Release();
                }
            }
        }
    }

    public sealed class ExpiringToken
    {
        public ExpiringToken(string value, DateTimeOffset expiresOn)
        {
            Value = value;
            ExpiresOn = expiresOn;
        }

        public string Value { get; }
        public DateTimeOffset ExpiresOn { get; }
    }
}
