using System;

namespace Bobbin.Client
{
    public sealed class SubmitOptions
    {
        /// <summary>A repeated key gives what it first made. By default each call has a new one.</summary>
        public string IdempotencyKey { get; set; }

        /// <summary>If the key's work has failed or was cancelled, runs it again.</summary>
        public bool RetryFailed { get; set; }

        /// <summary>Hears nothing if the gateway has all the files.</summary>
        public IProgress<UploadProgress> UploadProgress { get; set; }
    }

    /// <summary>Of the files that the gateway lacked.</summary>
    public sealed class UploadProgress
    {
        internal UploadProgress(long sentBytes, long totalBytes)
        {
            SentBytes = sentBytes;
            TotalBytes = totalBytes;
        }

        public long SentBytes { get; }
        public long TotalBytes { get; }
    }
}
