package dev.bobbin.client.upload;

import dev.bobbin.client.BobbinException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A file as it was when it was listed. */
final class LocalFile {
    private static final int OWNER_MAY_EXECUTE = 0b001_000_000;
    private static final int BUFFER_BYTES = 64 << 10;

    final Path path;
    /** Its place in its folder; empty if it is a resource by itself. */
    final String name;

    private final Map<String, Object> attributes;

    LocalFile(Path path, String name) {
        this.path = path;
        this.name = name;
        this.attributes = attributes(path);
    }

    /** Its bytes are no longer those that were hashed. */
    static final class Changed extends BobbinException {
        Changed(Path path) {
            super(path + " changed while it was read. Submit again once it is whole");
        }
    }

    long size() {
        return (Long) Objects.requireNonNull(attributes.get("size"));
    }

    /** Windows has no such bit, so there every file is, as a single resource always is. */
    boolean isExecutable() {
        return ((Integer) attributes.getOrDefault("mode", OWNER_MAY_EXECUTE) & OWNER_MAY_EXECUTE) != 0;
    }

    /** Without a change time, which no program can set back, a rebuilt file can have the stamp of the old one. */
    boolean stampShowsEveryChange() {
        return attributes.containsKey("ctime");
    }

    String stamp() {
        return name + attributes.values();
    }

    boolean wasLastChangedBefore(Instant time) {
        return attributes.values().stream()
                .filter(FileTime.class::isInstance)
                .allMatch(changed -> ((FileTime) changed).toInstant().isBefore(time));
    }

    void requireUnchanged() {
        if (!attributes(path).equals(attributes)) {
            throw new Changed(path);
        }
    }

    String hash() {
        try (InputStream in = Files.newInputStream(path)) {
            MessageDigest digest = sha256();
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                digest.update(buffer, 0, count);
            }
            requireUnchanged();
            return hex(digest.digest());
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String hex(byte[] digest) {
        return String.format("%064x", new BigInteger(1, digest));
    }

    static BobbinException unreadable(Path path, IOException cause) {
        return new BobbinException("Cannot read " + path + ": " + cause, cause);
    }

    private static Map<String, Object> attributes(Path path) {
        boolean isUnix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        try {
            return new TreeMap<>(Files.readAttributes(
                    path, isUnix ? "unix:size,lastModifiedTime,ctime,ino,mode" : "size,lastModifiedTime,creationTime"));
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }
}
