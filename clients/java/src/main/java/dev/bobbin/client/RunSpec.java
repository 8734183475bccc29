package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;

/** An incremental run to plan or submit. */
public final class RunSpec extends Spec {
    private RunSpec(JsonNode json) {
        super(json);
    }

    /** The body of {@code POST /v1/incremental-runs}. */
    public static RunSpec of(JsonNode request) {
        return new RunSpec(request);
    }
}
