package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a workflow is made of: a job, or an incremental run. */
public abstract class Step extends Spec {
    Step(JsonNode json) {
        super(json);
    }

    /** Empty if it has none. */
    public final String name() {
        return json.path("name").asText("");
    }

    /** A copy, as an item of a workflow's {@code jobs}. */
    ObjectNode member() {
        return json.deepCopy();
    }
}
