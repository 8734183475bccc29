using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Bobbin.Client.Http
{
    /// <summary>
    /// Mono does not report a wrong name once it has found a root that it does not know, and .NET Standard 2.0 has no
    /// call that checks one.
    /// </summary>
    internal static class CertificateNames
    {
        private const string SubjectAlternativeName = "2.5.29.17";
        private const byte DnsName = 0x82;
        private const byte IpAddress = 0x87;

        public static bool Include(X509Certificate2 certificate, Uri address)
        {
            byte[] extension = certificate.Extensions[SubjectAlternativeName]?.RawData ?? Array.Empty<byte>();
            ILookup<byte, byte[]> names = Elements(extension)
                                              .SelectMany(list => Elements(list.Value))
                                              .ToLookup(name => name.Key, name => name.Value);
            if (IPAddress.TryParse(address.DnsSafeHost, out IPAddress ip))
            {
                return names[IpAddress].Any(ip.GetAddressBytes().SequenceEqual);
            }
            string host = address.IdnHost;
            int dot = host.IndexOf('.');
            string[] wanted = { host, dot > 0 ? "*" + host.Substring(dot) : host };
            return names[DnsName]
                .Select(Encoding.ASCII.GetString)
                .Intersect(wanted, StringComparer.OrdinalIgnoreCase)
                .Any();
        }

        /// <summary>The tag and content of each DER element, up to any that is malformed.</summary>
        private static IEnumerable<KeyValuePair<byte, byte[]>> Elements(byte[] der)
        {
            for (int at = 0; at + 2 <= der.Length;)
            {
                int lengthBytes = Math.Max(0, der[at + 1] - 0x80);
                int start = at + 2 + lengthBytes;
                int length = lengthBytes == 0
                    ? der[at + 1]
                    : der.Skip(at + 2).Take(lengthBytes).Aggregate(0, (sum, next) => sum << 8 | next);
                if (lengthBytes > 2 || start + length > der.Length)
                {
                    yield break;
                }
                yield return new KeyValuePair<byte, byte[]>(
                    der[at], new ArraySegment<byte>(der, start, length).ToArray());
                at = start + length;
            }
        }
    }
}
