package dev.bobbin.workflow;

import dev.bobbin.job.JobId;
import dev.bobbin.job.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was asked of a workflow, or seen of its jobs. Applying one twice does no harm. */
public sealed interface Command {
    /** Only that time has passed. */
    record Tick() implements Command {}

    /** The first command. Jobs that are SUCCESS already are kept from an earlier run. */
    record Begin(List<Node> nodes, boolean open, boolean suspended) implements Command {}

    record Add(List<Node> nodes) implements Command {}

    /** For the whole workflow. */
    enum Control implements Command {
        SUSPEND,
        RESUME,
        CLOSE,
        /** Lets running jobs finish, and cancels the rest. */
        STOP,
        CANCEL
    }

    record Depend(String name, List<String> prerequisites) implements Command {}

    record Replace(String name, List<String> dependsOn, Node.Template template) implements Command {}

    record Kill(String name) implements Command {}

    record Fail(String name, String message) implements Command {}

    record Note(String name, @Nullable String message) implements Command {}

    /** A started job is final, or can never have a record. */
    record Ended(String name, JobId id, State state, String message) implements Command {}

    /** Another job has the id of one that was started. */
    record Redrawn(String name, JobId taken, JobId id) implements Command {}
}
