package dev.bobbin.job;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the caller asked for. It holds the names of secrets, and never their values. */
public record JobSpec(
        Kind kind,
        @Nullable String name,
        Map<String, String> labels,
        List<Text> command,
        Map<String, Text> env,
        List<String> secretNames,
        List<Resource> resources,
        Container container,
        Patience patience) {

    public enum Kind {
        /** The controller is the application master, and runs the command beside itself. */
        COMMAND,
        /** The command is the application master. */
        YARN
    }

    /** Either uploaded and named by its hash, or already at a cluster URI. */
    public record Resource(
            String name,
            boolean archive,
            @Nullable String sha256,
            @Nullable String uri) {}

    /** The memory is the user's; the controller's comes on top. */
    public record Container(String queue, int priority, int memoryMb, int vcores) {}

    /** Both timeouts count per attempt. */
    public record Patience(
            int retries,
            Duration retryBackoff,
            @Nullable Duration queueTimeout,
            @Nullable Duration runTimeout) {}
}
