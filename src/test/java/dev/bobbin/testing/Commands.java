package dev.bobbin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs programs to their end. */
public final class Commands {
    private Commands() {}

    public record Ran(int exitCode, String out, String err) {}

    public static Ran run(ProcessBuilder command) {
        return Unchecked.get(() -> {
            Path out = Files.createTempFile("bobbin", ".out");
            Path err = Files.createTempFile("bobbin", ".err");
            Process process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                assertThat(process.waitFor(5, TimeUnit.MINUTES))
                        .as("%s ends", command.command())
                        .isTrue();
                return new Ran(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        });
    }

    public static Ran succeed(ProcessBuilder command) {
        Ran ran = run(command);
        assertThat(ran.exitCode()).as("%s: %s", command.command(), ran.err()).isZero();
        return ran;
    }
}
