using System;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading.Tasks;

namespace Bobbin.Client.Upload
{
    /// <summary>As many bytes of a file as were hashed, streamed.</summary>
    internal sealed class FileContent : HttpContent
    {
        private readonly LocalFile file;
        private readonly Action<long> reached;
        private readonly FileStream source;

        public FileContent(LocalFile file, Action<long> reached)
        {
            this.file = file;
            this.reached = reached;
            // Opened here, where a failure is not taken for one of the network.
            source = file.Open();
            Headers.ContentType = new MediaTypeHeaderValue("application/octet-stream");
        }

        protected override async Task SerializeToStreamAsync(Stream stream, TransportContext context)
        {
            var buffer = new byte[Math.Min(file.Size, 1024 * 1024)];
            source.Position = 0;
            while (source.Position < file.Size)
            {
                int wanted = (int)Math.Min(buffer.Length, file.Size - source.Position);
                int count = await source.ReadAsync(buffer, 0, wanted).ConfigureAwait(false);
                if (count == 0)
                {
                    throw file.Changed();
                }
                await stream.WriteAsync(buffer, 0, count).ConfigureAwait(false);
                reached(source.Position);
            }
        }

        protected override bool TryComputeLength(out long length)
        {
            length = file.Size;
            return true;
        }

        protected override void Dispose(bool disposing)
        {
            if (disposing)
            {
                source.Dispose();
            }
            base.Dispose(disposing);
        }
    }
}
