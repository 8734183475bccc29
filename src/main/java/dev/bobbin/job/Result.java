package dev.bobbin.job;

import org.jspecify.annotations.Nullable;

/**
 * A controller's last word. It gives one only after the cluster has said that the job's children are over.
 *
 * @param masterStatus how the user's own master, or the child that decides, unregistered; null if there is neither
 */
public record Result(
        End end,
        @Nullable Integer exitCode,
        @Nullable FinalStatus masterStatus,
        String error,
        String stderrTail,
        boolean logsComplete) {

    public enum End {
        EXITED,
        STOPPED,
        NOT_STARTED
    }

    public enum FinalStatus {
        SUCCEEDED,
        FAILED,
        KILLED,
        ENDED,
        /** The master never unregistered. */
        UNDEFINED,
        /** The controller could not ask. */
        UNKNOWN
    }
}
