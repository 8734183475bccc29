package dev.bobbin.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** Files that no gateway has seen. */
public final class RandomFiles {
    private RandomFiles() {}

    public static Path write(Path file, int bytes) {
        byte[] content = new byte[bytes];
        new SplittableRandom().nextBytes(content);
        return Unchecked.get(() -> {
            Files.createDirectories(file.getParent());
            return Files.write(file, content);
        });
    }
}
