package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;

/** A job to submit. */
public final class JobSpec extends Step {
    JobSpec(JsonNode json) {
        super(json);
    }

    /** The body of {@code POST /v1/jobs}. */
    public static JobSpec of(JsonNode request) {
        return new JobSpec(request);
    }
}
