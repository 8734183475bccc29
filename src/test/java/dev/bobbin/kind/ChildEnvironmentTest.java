package dev.bobbin.kind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.Commands;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChildEnvironmentTest {
    private static final List<String> PIECES = List.of(
            "a",
            " ",
            "\"",
            "'",
            "$",
            "$HOME",
            "${x}",
            "`id`",
            "\\",
            "\n",
            "\r",
            "\t",
            "\u0001",
            "{{",
            "}}",
            "<LOG_DIR>",
            "<CPS>",
            "%",
            ",",
            "=",
            "é",
            "😀",
            "!",
            "#",
            "41");

    @Test
    void anyValuePassesYarnsLaunchScriptAndHoldsNoPlaceholder() {
        Random random = new Random(3);
        List<String> values = IntStream.range(0, 500)
                .mapToObj(i -> random.ints(random.nextInt(8), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining()))
                .toList();
        List<String> escaped = values.stream().map(ChildEnvironment::escape).toList();
        assertThat(escaped).noneMatch(Pattern.compile("\\$[\\w{]|[{}<>,\\s]").asPredicate());

        String script = escaped.stream()
                .map(value -> "export V=\"" + value + "\"; printf '%s\\0' \"$V\"\n")
                .collect(Collectors.joining());
        assertThat(Commands.succeed(new ProcessBuilder("bash", "-c", script)).out())
                .isEqualTo(String.join("\0", values) + "\0");
    }
}
