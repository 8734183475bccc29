package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Part of an answer, as it was at that moment. */
public abstract class View {
    private final JsonNode json;

    View(JsonNode json) {
        this.json = json;
    }

    /** All that the gateway sent, with any fields that are newer than this client. Do not change it. */
    public final JsonNode json() {
        return json;
    }

    final String text(String name) {
        return json.path(name).asText("");
    }

    final Optional<JsonNode> field(String name) {
        return Optional.ofNullable(json.get(name)).filter(value -> !value.isNull());
    }

    final Optional<String> optional(String name) {
        return field(name).map(JsonNode::asText);
    }

    final Optional<Instant> time(String name) {
        return optional(name).map(Instant::parse);
    }

    final LocalDate date(String name) {
        return LocalDate.parse(text(name));
    }

    final long number(String name) {
        return json.path(name).asLong();
    }

    final boolean flag(String name) {
        return json.path(name).asBoolean();
    }

    final <T> List<T> list(String name, Function<JsonNode, T> reader) {
        return Json.list(json.path(name), reader);
    }

    final Map<String, String> texts(String name) {
        return Json.map(json.path(name), JsonNode::asText);
    }

    @Override
    public String toString() {
        return json.toString();
    }
}
