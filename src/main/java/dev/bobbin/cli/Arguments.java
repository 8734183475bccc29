package dev.bobbin.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The command line as it was typed. A native image takes each {@code -D} and {@code -Xmx} for its own, wherever it stands,
 * so there the words come from the kernel's copy.
 */
final class Arguments {
    private static final String END_OF_OPTIONS = "--";

    private Arguments() {}

    /** Also takes back the properties that were meant for a job, so it comes before anything reads one. */
    static String[] asTyped(String[] given) {
        List<String> words = given.length > 0 && System.getProperty("org.graalvm.nativeimage.imagecode") != null
                ? restored(List.of(given))
                : List.of(given);
        words.forEach(word -> requireDecoded(word, "An argument"));
        return words.toArray(String[]::new);
    }

    /** Whether the command line ends in {@code --} and exactly these words. */
    static boolean followEndOfOptions(CommandSpec command, List<String> words) {
        List<String> typed = command.commandLine().getParseResult().originalArgs();
        int end = typed.indexOf(END_OF_OPTIONS);
        return end >= 0 && typed.size() - end - 1 == words.size();
    }

    /** Java puts U+FFFD for bytes that are not text in its locale. */
    static String requireDecoded(String text, String what) {
        if (text.contains("\uFFFD")) {
            throw notText(what);
        }
        return text;
    }

    static CliException notText(String what) {
        return new CliException(what + " is not text in this locale. Set a UTF-8 locale, such as LC_ALL=C.UTF-8");
    }

    private static List<String> restored(List<String> given) {
        List<String> typed = typed();
        int end = typed.contains(END_OF_OPTIONS) ? typed.indexOf(END_OF_OPTIONS) : typed.size();
        List<String> own = typed.subList(1, end);
        List<String> jobs = typed.subList(end, typed.size());
        Map<String, String> ownProperties = properties(own);
        for (String key : properties(jobs).keySet()) {
            String value = ownProperties.containsKey(key) ? ownProperties.get(key) : builtIn(key);
            if (value == null) {
                System.clearProperty(key);
            } else {
                System.setProperty(key, value);
            }
        }
        Stream<String> options = own.stream()
                .dropWhile(word -> word.matches("(?s)-[DX].*") || !given.contains(word))
                .filter(word -> !word.startsWith("-X") || given.contains(word));
        return Stream.concat(options, jobs.stream()).toList();
    }

    private static Map<String, String> properties(List<String> words) {
        Map<String, String> properties = new HashMap<>();
        for (String word : words) {
            if (word.matches("(?s)-D[^=].*")) {
                properties.put(
                        StringUtils.substringBefore(word.substring(2), "="), StringUtils.substringAfter(word, "="));
            }
        }
        return properties;
    }

    /** The image keeps no copy of a value that was replaced. */
    private static @Nullable String builtIn(String key) {
        return switch (key) {
            case "user.home" -> System.getenv().getOrDefault("HOME", "?");
            case "user.name" -> ProcessHandle.current().info().user().orElse("?");
            case "java.io.tmpdir" -> "/tmp";
            case "file.encoding" -> Charset.defaultCharset().name();
            case "user.dir", "os.name", "os.arch", "line.separator", "file.separator", "path.separator" ->
                throw new CliException(
                        "-D" + key + " would apply to bobbin itself. Put the command in a job file or in sh -c");
            default -> null;
        };
    }

    private static List<String> typed() {
        try {
            String[] words = new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), StandardCharsets.UTF_8)
                    .split("\0", -1);
            // Each word ends in NUL.
            return List.of(words).subList(0, words.length - 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
