using System;

namespace Bobbin.Client
{
    public class BobbinException : Exception
    {
        public BobbinException(string message, Exception innerException = null) : base(message, innerException)
        {
        }

        /// <summary>That of the submission that failed. Submit with it again, and the work runs at most once.</summary>
        public string IdempotencyKey { get; internal set; }

        /// <summary>The same request may succeed later. The client has already tried for as long as RetryFor.</summary>
        public virtual bool IsTransient => false;
    }

    /// <summary>No whole answer came, so the request may or may not have taken effect.</summary>
    public sealed class ConnectionException : BobbinException
    {
        public ConnectionException(string message, Exception innerException = null) : base(message, innerException)
        {
        }

        public override bool IsTransient => true;
    }

    /// <summary>A job, workflow or incremental run has not ended in SUCCESS.</summary>
    public sealed class UnsuccessfulException : BobbinException
    {
        public UnsuccessfulException(Work work) : base(Require.NotNull(work, nameof(work)).ToString())
        {
            Work = work;
        }

        public Work Work { get; }
    }

    /// <summary>
    /// An answer with an error status. The status picks the subclass, so a new code needs no new client.
    /// </summary>
    public class RequestFailedException : BobbinException
    {
        public RequestFailedException(int status, string code, string message) : base(message)
        {
            Status = status;
            Code = code;
        }

        public int Status { get; }

        /// <summary>Such as key_conflict. It is null if a proxy or storage answered.</summary>
        public string Code { get; }

        public TimeSpan? RetryAfter { get; internal set; }

        internal static RequestFailedException Of(int status, string code, string message)
        {
            switch (status)
            {
            case 400:
            case 413:
            case 422:
                return new InvalidRequestException(status, code, message);
            case 401:
            case 403:
                return new AccessDeniedException(status, code, message);
            case 404:
                return new NotFoundException(status, code, message);
            case 409:
                return new ConflictException(status, code, message);
            case 408:
            case 429:
            case 502:
            case 503:
            case 504:
                return new UnavailableException(status, code, message);
            default:
                return new RequestFailedException(status, code, message);
            }
        }
    }

    public sealed class InvalidRequestException : RequestFailedException
    {
        public InvalidRequestException(int status, string code, string message) : base(status, code, message)
        {
        }
    }

    public sealed class AccessDeniedException : RequestFailedException
    {
        public AccessDeniedException(int status, string code, string message) : base(status, code, message)
        {
        }
    }

    public sealed class NotFoundException : RequestFailedException
    {
        public NotFoundException(int status, string code, string message) : base(status, code, message)
        {
        }
    }

    public sealed class ConflictException : RequestFailedException
    {
        public ConflictException(int status, string code, string message) : base(status, code, message)
        {
        }
    }

    public sealed class UnavailableException : RequestFailedException
    {
        public UnavailableException(int status, string code, string message) : base(status, code, message)
        {
        }

        public override bool IsTransient => true;
    }
}
