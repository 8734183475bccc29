package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Arrays;

/** A workflow to submit. */
public final class WorkflowSpec extends Spec {
    private WorkflowSpec(JsonNode json) {
        super(json);
    }

    /** The body of {@code POST /v1/workflows}. */
    public static WorkflowSpec of(JsonNode request) {
        return new WorkflowSpec(request);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** What becomes of the other jobs when one fails or is cancelled. */
    public enum OnFailure {
        /** All that does not depend on it runs. This is the default. */
        FINISH_POSSIBLE("finishPossible"),
        /** Nothing more starts. */
        FINISH_RUNNING("finishRunning"),
        CANCEL_ALL("cancelAll");

        private final String text;

        OnFailure(String text) {
            this.text = text;
        }
    }

    /** A workflow's fields. */
    public static final class Builder extends SpecBuilder<Builder> {
        private Builder() {
            json.putArray("jobs");
        }

        /** Each needs a name of its own. */
        public Builder jobs(Step... steps) {
            Arrays.stream(steps).forEach(step -> add("jobs", step.member()));
            return this;
        }

        public Builder param(String name, String value) {
            return entry("params", name, Value.text(value));
        }

        public Builder onFailure(OnFailure policy) {
            return put("onFailure", policy.text);
        }

        public Builder maxRunning(int count) {
            return put("maxRunning", count);
        }

        public Builder timeout(Duration duration) {
            return put("timeout", duration.toString());
        }

        /** Jobs can be added, and it is not final until it is closed. */
        public Builder open(boolean yes) {
            return put("open", yes);
        }

        public Builder suspended(boolean yes) {
            return put("suspended", yes);
        }

        public WorkflowSpec build() {
            return new WorkflowSpec(json);
        }
    }
}
