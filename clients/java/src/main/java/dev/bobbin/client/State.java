package dev.bobbin.client;

/** The state of a job, a workflow or an incremental run. */
public enum State {
    WAITING,
    READY,
    RUNNING,
    CANCELLING,
    SUCCESS,
    FAILED,
    DEPENDENT_FAILED,
    CANCELLED,
    /** Newer than this client. {@link Tracked#stateName} has its name. */
    UNKNOWN;

    public boolean isFinal() {
        return this == SUCCESS || this == FAILED || this == DEPENDENT_FAILED || this == CANCELLED;
    }
}
