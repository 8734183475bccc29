package dev.bobbin.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The words after {@code --}, from the kernel's copy. A native image takes each {@code -D} and {@code -Xmx} for its own,
 * wherever it stands, and a JVM decodes by the locale.
 */
final class Arguments {
    private static final String END_OF_OPTIONS = "--";

    private Arguments() {}

    static String[] asTyped(String[] given) {
        int end = List.of(given).indexOf(END_OF_OPTIONS);
        if (end < 0 || !Terminal.isLinux()) {
            return given;
        }
        List<String> typed = typed();
        int start = typed.indexOf(END_OF_OPTIONS);
        return start < 0
                ? given
                : Stream.concat(Stream.of(given).limit(end), typed.subList(start, typed.size() - 1).stream())
                        .toArray(String[]::new);
    }

    /** With an empty word at the end, since each real one ends in NUL. */
    private static List<String> typed() {
        try {
            return List.of(new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), StandardCharsets.UTF_8)
                    .split("\0", -1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
