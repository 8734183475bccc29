package dev.bobbin.cluster;

/** The cluster failed or did not answer in time. The message becomes the reason why a job waits. */
public final class ClusterException extends RuntimeException {
    public ClusterException(String message) {
        super(message);
    }

    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
