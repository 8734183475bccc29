package dev.bobbin.job;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application that a job's tool started, or the MapReduce job whose master is in the job's own container.
 *
 * @param status the tool's own words, such as "map 100% reduce 0%"
 * @param counters by group and name
 */
public record Child(
        String id,
        String name,
        String type,
        Phase state,
        double progress,
        @Nullable String status,
        String diagnostics,
        @Nullable String trackingUrl,
        @Nullable String logsUrl,
        Usage usage,
        Map<String, Map<String, Long>> counters) {

    public enum Phase {
        WAITING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        KILLED,
        /** Over, and the cluster no longer says how it ended. */
        UNKNOWN;

        public boolean isOver() {
            return compareTo(SUCCEEDED) >= 0;
        }
    }

    /** What it holds now, and what it has used in all. */
    public record Usage(long containers, long memoryMb, long memoryMbSeconds, long vcoreSeconds) {}

    /** The cluster's report, with what only the controller knew. */
    Child updatedBy(Child report) {
        return new Child(
                id,
                name,
                type,
                report.state,
                report.progress,
                report.state.isOver() ? null : status,
                report.diagnostics,
                report.trackingUrl,
                report.logsUrl,
                report.usage,
                counters);
    }

    Child endedAs(Phase phase) {
        Usage freed = new Usage(0, 0, usage.memoryMbSeconds, usage.vcoreSeconds);
        return state.isOver()
                ? this
                : new Child(id, name, type, phase, progress, null, "", trackingUrl, logsUrl, freed, counters);
    }

    Child withoutCounters() {
        return new Child(id, name, type, state, progress, status, diagnostics, trackingUrl, logsUrl, usage, Map.of());
    }

    Child masked(Secrets secrets) {
        return new Child(
                id,
                secrets.mask(name),
                type,
                state,
                progress,
                status,
                secrets.mask(diagnostics),
                trackingUrl,
                logsUrl,
                usage,
                counters);
    }
}
