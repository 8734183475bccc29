package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * Trees only, so that nothing needs reflection and no unknown field is an error. The client keeps to what Jackson 2.12 has,
 * since it may share a classpath with Hadoop 3.3.
 */
final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array(Collection<String> texts) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array;
    }

    static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
        return StreamSupport.stream(array.spliterator(), false).map(reader).collect(Collectors.toUnmodifiableList());
    }

    static <T> Map<String, T> map(JsonNode object, Function<JsonNode, T> reader) {
        Map<String, T> map = new LinkedHashMap<>();
        object.fieldNames().forEachRemaining(name -> map.put(name, reader.apply(object.get(name))));
        return Collections.unmodifiableMap(map);
    }

    static <E extends Enum<E>> E constant(JsonNode text, E[] constants, E unknown) {
        return Arrays.stream(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(text.asText()))
                .findFirst()
                .orElse(unknown);
    }
}
