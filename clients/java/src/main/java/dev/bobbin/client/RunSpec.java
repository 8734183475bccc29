package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Locale;

/** An incremental run to plan or submit. */
public final class RunSpec extends Step {
    private RunSpec(JsonNode json) {
        super(json);
    }

    /** The body of {@code POST /v1/incremental-runs}. */
    public static RunSpec of(JsonNode request) {
        return new RunSpec(request);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    ObjectNode member() {
        return super.member().put("kind", "incremental");
    }

    /** What the output is. */
    public enum Mode {
        /** One folder for the whole window. */
        COLLAPSE,
        /** One folder for each day. */
        PRESERVE
    }

    /** A run's fields. A plan needs only inputs and an output. */
    public static final class Builder extends SpecBuilder<Builder> {
        private Builder() {}

        /** Folders that hold one folder for each day. */
        public Builder inputs(String... uris) {
            return add("inputs", uris);
        }

        /** An input whose days are complete once they hold this file. */
        public Builder input(String uri, String marker) {
            return add("inputs", Json.object().put("path", uri).put("marker", marker));
        }

        /** An input whose days are complete once they have not changed for this long. */
        public Builder input(String uri, Duration quietPeriod) {
            return add("inputs", Json.object().put("path", uri).put("quietPeriod", quietPeriod.toString()));
        }

        public Builder output(String uri) {
            return put("output", uri);
        }

        public Builder mode(Mode mode) {
            return put("mode", mode.name().toLowerCase(Locale.ROOT));
        }

        public Builder startDate(LocalDate day) {
            return put("startDate", day.toString());
        }

        public Builder endDate(LocalDate day) {
            return put("endDate", day.toString());
        }

        public Builder numDays(int count) {
            return put("numDays", count);
        }

        public Builder daysAgo(int count) {
            return put("daysAgo", count);
        }

        public Builder asOf(LocalDate day) {
            return put("asOf", day.toString());
        }

        public Builder reusePreviousOutput(boolean yes) {
            return put("reusePreviousOutput", yes);
        }

        public Builder canSubtract(boolean yes) {
            return put("canSubtract", yes);
        }

        public Builder maxDaysToProcess(int count) {
            return put("maxDaysToProcess", count);
        }

        public Builder failOnMissing(boolean yes) {
            return put("failOnMissing", yes);
        }

        public Builder marker(String file) {
            return put("marker", file);
        }

        public Builder quietPeriod(Duration duration) {
            return put("quietPeriod", duration.toString());
        }

        public Builder numReducers(int count) {
            return put("numReducers", count);
        }

        public Builder retention(int count) {
            return put("retention", count);
        }

        public Builder version(String version) {
            return put("version", version);
        }

        public Builder property(String name, String value) {
            return entry("properties", name, Value.text(value));
        }

        /** What each pass runs. It learns its part through {@link Value#plan}. */
        public Builder job(JobSpec job) {
            return put("job", job.json);
        }

        public Builder timeout(Duration duration) {
            return put("timeout", duration.toString());
        }

        public Builder waitForMissing(Duration duration) {
            return put("waitForMissing", duration.toString());
        }

        /** In a workflow: the names of its prerequisites. */
        public Builder dependsOn(String... names) {
            return add("dependsOn", names);
        }

        public RunSpec build() {
            return new RunSpec(json);
        }
    }
}
