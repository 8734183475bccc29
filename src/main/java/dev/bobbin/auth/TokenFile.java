package dev.bobbin.auth;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The admin's token when none is configured: a file in the data folder that only its owner can read. */
public final class TokenFile {
    private TokenFile() {}

    public static Path in(Path dataFolder) {
        return dataFolder.resolve("token");
    }

    public static String read(Path dataFolder) throws IOException {
        return Files.readString(in(dataFolder)).strip();
    }

    /** Of two gateways that start at once, both get the first one's token. */
    public static String readOrCreate(Path dataFolder) throws IOException {
        if (Files.exists(in(dataFolder))) {
            return read(dataFolder);
        }
        // A temporary file is owner-only from the start.
        Path draft = Files.createTempFile(Files.createDirectories(dataFolder), "token", null);
        try {
            String token = newToken();
            Files.writeString(draft, token + "\n", StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
            Files.createLink(in(dataFolder), draft);
            return token;
        } catch (FileAlreadyExistsException lostTheRace) {
            return read(dataFolder);
        } finally {
            Files.delete(draft);
        }
    }

    public static String newToken() {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }
}
