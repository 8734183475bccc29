using System;
using System.Linq;
using System.Net.Http;
using System.Net.Security;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Bobbin.Client.Http
{
    internal static class Handlers
    {
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

        public static HttpMessageHandler Create(Uri gateway, BobbinClientOptions options)
        {
            var handler = new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false };
            if (RuntimeInformation.FrameworkDescription.StartsWith(".NET Framework", StringComparison.Ordinal))
            {
                // Its default is two, which two long polls would take.
                handler.MaxConnectionsPerServer = int.MaxValue;
            }
            if (options.Proxy != null)
            {
                handler.Proxy = options.Proxy;
            }
            else if (gateway.IsLoopback)
            {
                // The system's proxy would get the credential, perhaps in the clear.
                handler.UseProxy = false;
            }
            if (options.TrustedAuthorities.Count > 0)
            {
                var authorities = new X509Certificate2Collection(options.TrustedAuthorities);
                handler.ServerCertificateCustomValidationCallback = (request, certificate, sent, errors) =>
                    errors == SslPolicyErrors.None ||
                    (errors == SslPolicyErrors.RemoteCertificateChainErrors &&
                        CertificateNames.Include(certificate, request.RequestUri) &&
                        LeadsTo(authorities, certificate, sent));
            }
            return handler;
        }

        private static bool LeadsTo(
            X509Certificate2Collection authorities, X509Certificate2 certificate, X509Chain sent)
        {
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
                chain.ChainPolicy.ExtraStore.AddRange(authorities);
                foreach (X509ChainElement link in sent.ChainElements)
                {
                    chain.ChainPolicy.ExtraStore.Add(link.Certificate);
                }
                // That flag lets any root pass, so the one that was reached is compared here.
                if (!chain.Build(certificate))
                {
                    return false;
                }
                byte[] root = chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData;
                return authorities.Cast<X509Certificate2>().Any(authority => authority.RawData.SequenceEqual(root));
            }
        }
    }
}
