package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/** An argument or a setting that is filled in later. Whatever it stands for reaches the process byte for byte. */
public final class Value {
    final JsonNode json;

    private Value(JsonNode json) {
        this.json = json;
    }

    public static Value text(String text) {
        return new Value(TextNode.valueOf(text));
    }

    /** That entry of the job's {@code secretEnv}. */
    public static Value secret(String name) {
        return of("secret", name);
    }

    /** What only the node knows: {@code java}, {@code hadoopClasspath} or {@code logDir}. */
    public static Value ref(String name) {
        return of("ref", name);
    }

    /** A parameter of the workflow. */
    public static Value param(String name) {
        return of("param", name);
    }

    /** An output of a job on which this one depends. */
    public static Value output(String job, String name) {
        return of("output", job + "." + name);
    }

    /** In an incremental run, a part of the pass's plan, such as {@code newInputs} or {@code output}. */
    public static Value plan(String part) {
        return of("plan", part);
    }

    /** These, with nothing between them. */
    public static Value join(Value... parts) {
        ObjectNode joined = Json.object();
        ArrayNode list = joined.putArray("join");
        for (Value part : parts) {
            if (part.json.has("join")) {
                part.json.path("join").forEach(list::add);
            } else {
                list.add(part.json);
            }
        }
        return new Value(joined);
    }

    private static Value of(String source, String name) {
        return new Value(Json.object().put(source, name));
    }
}
