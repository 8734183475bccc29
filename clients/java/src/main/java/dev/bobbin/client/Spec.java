package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A request. It never changes, and does not print itself, since it may hold secrets.
 *
 * <p>One made from a JSON tree is sent as it is, except that an item of {@code resources} may be a {@link LocalResource}, put
 * there with {@code ArrayNode.addPOJO}. No parsed text can be one, so a request from elsewhere reads no local file.
 */
public abstract class Spec {
    final ObjectNode json;

    Spec(JsonNode json) {
        if (!json.isObject()) {
            throw new IllegalArgumentException("A request is a JSON object");
        }
        this.json = json.deepCopy();
    }
}
