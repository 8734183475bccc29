package dev.bobbin.job;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the caller asked for. It holds the names of secrets, and never their values.
 *
 * @param command empty for a tool kind
 * @param statusDir where the controller copies stdout, stderr and the exit code
 * @param submitted parameters that the interface which took the job must echo
 */
public record JobSpec(
        Kind kind,
        @Nullable String name,
        Map<String, String> labels,
        List<Text> command,
        Map<String, Text> env,
        List<String> secretNames,
        List<Resource> resources,
        Container container,
        Patience patience,
        Tool tool,
        @Nullable Callback callback,
        @Nullable String statusDir,
        Map<String, List<String>> submitted) {

    /** The whole MapReduce job is known beforehand, so its master runs in the job's own container. */
    public boolean hostsMapReduce() {
        return kind == Kind.STREAMING || tool.has(Option.JOB_XML);
    }

    public boolean startsChildren() {
        return kind.isTool() && !hostsMapReduce();
    }

    public JobSpec submittedAs(Map<String, List<String>> parameters) {
        return new JobSpec(
                kind,
                name,
                labels,
                command,
                env,
                secretNames,
                resources,
                container,
                patience,
                tool,
                callback,
                statusDir,
                parameters);
    }

    public enum Kind {
        /** The controller is the application master, and runs the command beside itself. */
        COMMAND,
        /** The command is the application master. */
        YARN,
        MAPREDUCE,
        STREAMING,
        SPARK,
        HIVE,
        PIG,
        SQOOP;

        public boolean isTool() {
            return compareTo(YARN) > 0;
        }

        /** As a request and a setting spell it. */
        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The URL may hold {@code $jobId}. The method is GET or POST. */
    public record Callback(String url, String method) {
        public String urlFor(JobId id) {
            return url.replace("$jobId", id.text());
        }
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
