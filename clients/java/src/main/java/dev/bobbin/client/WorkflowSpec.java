package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;

/** A workflow to submit. */
public final class WorkflowSpec extends Spec {
    private WorkflowSpec(JsonNode json) {
        super(json);
    }

    /** The body of {@code POST /v1/workflows}. */
    public static WorkflowSpec of(JsonNode request) {
        return new WorkflowSpec(request);
    }
}
