using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Threading;

namespace Bobbin.Client.Upload
{
    internal sealed class LocalFile
    {
        /// <summary>
        /// The coarsest clock of a file system: within it, a second change could leave the same time.
        /// </summary>
        private static readonly TimeSpan Tick = TimeSpan.FromSeconds(2);

        public LocalFile(string path)
        {
            Info = new FileInfo(path);
            Size = Info.Length;
            // A link's size and times may be its own, which say nothing of its target.
            bool isTelling =
                !Info.Attributes.HasFlag(FileAttributes.ReparsePoint) && Info.LastWriteTimeUtc < DateTime.UtcNow - Tick;
            string name = Uri.EscapeDataString(Info.Name);
            Stamp = isTelling ? $"{Size} {Info.LastWriteTimeUtc.Ticks} {Info.CreationTimeUtc.Ticks} {name}" : null;
        }

        public FileInfo Info { get; }
        public long Size { get; private set; }

        /// <summary>Differs after a change. It is null if that cannot be relied on.</summary>
        public string Stamp { get; }

        public string Sha256 { get; set; }

        /// <summary>
        /// It starts as a script or an ELF program does. Windows has no mode, and .NET Standard reads none.
        /// </summary>
        public bool IsExecutable { get; set; }

        public static string Hex(byte[] hash) => string.Concat(
            hash.Select(b => b.ToString("x2", CultureInfo.InvariantCulture)));

        public FileStream Open()
        {
            return new FileStream(Info.FullName, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete,
                4096, FileOptions.SequentialScan);
        }

        public void Hash(CancellationToken cancellationToken)
        {
            using (FileStream stream = Open()) using (var digest = IncrementalHash.CreateHash(HashAlgorithmName.SHA256))
            {
                var buffer = new byte[64 * 1024];
                Size = 0;
                for (int count; (count = stream.Read(buffer, 0, buffer.Length)) > 0; Size += count)
                {
                    cancellationToken.ThrowIfCancellationRequested();
                    if (Size == 0)
                    {
                        string start = Encoding.ASCII.GetString(buffer, 0, Math.Min(count, 4));
                        IsExecutable = start.StartsWith("#!", StringComparison.Ordinal) || start == "\u007fELF";
                    }
                    digest.AppendData(buffer, 0, count);
                }
                Sha256 = Hex(digest.GetHashAndReset());
            }
        }

        public BobbinException Changed(Exception cause = null)
        {
            return new BobbinException($"{Info.FullName} has changed since it was hashed. Submit again", cause);
        }
    }
}
