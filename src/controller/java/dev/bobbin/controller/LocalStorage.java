package dev.bobbin.controller;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;

/** {@code file:} addresses, with the JDK alone. */
final class LocalStorage implements Storage {
    @Override
    public boolean createEmptyIfAbsent(URI file) throws IOException {
        Path path = withFolder(file);
        // Synced, since a claim lost in a power cut would let the attempt run again.
        try (FileChannel created = FileChannel.open(path, CREATE_NEW, WRITE)) {
            created.force(true);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }

    @Override
    public void overwrite(URI file, byte[] content) throws IOException {
        Files.write(withFolder(file), content, CREATE, TRUNCATE_EXISTING, WRITE, DSYNC);
    }

    @Override
    public Optional<FileInfo> info(URI file) throws IOException {
        Path path = Paths.get(file);
        return Files.isRegularFile(path)
                ? Optional.of(new FileInfo(
                        Files.size(path), Files.getLastModifiedTime(path).toMillis()))
                : Optional.empty();
    }

    @Override
    public InputStream open(URI file) throws IOException {
        return Files.newInputStream(Paths.get(file));
    }

    private static Path withFolder(URI file) throws IOException {
        Path path = Paths.get(file);
        Files.createDirectories(path.getParent());
        return path;
    }
}
