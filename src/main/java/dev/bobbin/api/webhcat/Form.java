package dev.bobbin.api.webhcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.Field;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A submit's parameters, by their names in lower case. Microsoft's clients declare their form as text. The one for
 * Node also leaves values unencoded, and writes {@code undefined} for those it was not given.
 */
final class Form {
    private static final Pattern SEPARATOR = Pattern.compile("&");
    private static final Pattern SEPARATOR_IN_TEXT = Pattern.compile("&+(?=[\\w.]{1,40}=|$)");
    private static final Pattern NEVER_LEFT_BY_AN_ENCODER = Pattern.compile("\\s");

    private final Map<String, List<String>> values = new HashMap<>();

    /** The query counts where the body is silent. */
    Form(byte[] body, @Nullable String contentType, Iterable<Map.Entry<String, String>> query) {
        boolean declared = String.valueOf(contentType).toLowerCase(Locale.ROOT).contains("x-www-form-urlencoded");
        String text = StringUtils.stripEnd(StringUtils.stripStart(new String(body, UTF_8), "\uFEFF"), "\r\n");
        for (String parameter : (declared ? SEPARATOR : SEPARATOR_IN_TEXT).split(text, -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2) {
                List<String> given = slot(values, pair[0]);
                if (declared || !pair[1].equals("undefined")) {
                    given.add(declared ? fromForm(pair[0], pair[1]) : fromText(pair[0], pair[1]));
                }
            }
        }
        Map<String, List<String>> inQuery = new HashMap<>();
        query.forEach(parameter -> slot(inQuery, parameter.getKey()).add(parameter.getValue()));
        inQuery.forEach(values::putIfAbsent);
    }

    /** Also if its value is empty or undefined. */
    boolean mentions(String name) {
        return values.containsKey(name);
    }

    /** An empty value counts only beside others, as an empty argument does. */
    List<String> all(String name) {
        List<String> given = values.getOrDefault(name, List.of());
        return given.equals(List.of("")) ? List.of() : given;
    }

    Optional<String> first(String name) {
        return all(name).stream().filter(value -> !value.isEmpty()).findFirst();
    }

    Field field(String name) {
        return Field.parameter(name, first(name).orElse(null));
    }

    private static List<String> slot(Map<String, List<String>> parameters, String name) {
        return parameters.computeIfAbsent(name.strip().toLowerCase(Locale.ROOT), absent -> new ArrayList<>());
    }

    private static String fromForm(String name, String value) {
        return decoded(value).orElseThrow(() -> undecodable(name, "percent-encoded UTF-8; write %25 for a %"));
    }

    private static String fromText(String name, String value) {
        if (value.contains("\uFFFD")) {
            throw undecodable(name, "UTF-8");
        }
        return NEVER_LEFT_BY_AN_ENCODER.matcher(value).find()
                ? value
                : decoded(value).orElse(value);
    }

    private static Optional<String> decoded(String value) {
        try {
            return Optional.of(URLDecoder.decode(value, UTF_8)).filter(text -> !text.contains("\uFFFD"));
        } catch (IllegalArgumentException strayPercent) {
            return Optional.empty();
        }
    }

    private static RuntimeException undecodable(String name, String expected) {
        return Field.parameter(StringUtils.abbreviate(name, 40), "").invalid("must be " + expected);
    }
}
