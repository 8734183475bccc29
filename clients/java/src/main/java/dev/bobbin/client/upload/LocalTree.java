package dev.bobbin.client.upload;

import dev.bobbin.client.BobbinException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file, or the files under a folder. Links are followed; sockets, pipes and empty folders are left out. */
final class LocalTree {
    private static final int MOST_FILES = 20_000;
    /** What Java makes of bytes that are not text in its locale. */
    private static final char UNDECODED = '\uFFFD';

    final Path root;
    final boolean isFolder;
    final List<LocalFile> files;

    LocalTree(Path root) {
        this.root = root;
        isFolder = Files.isDirectory(root);
        if (!isFolder && !Files.isRegularFile(root)) {
            throw new BobbinException(Files.exists(root) ? root + " is not a plain file" : "There is no file " + root);
        }
        files = isFolder ? walk(root) : List.of(new LocalFile(root, ""));
    }

    private static List<LocalFile> walk(Path root) {
        try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            // A link to nothing is kept, so that it is reported.
            List<LocalFile> files = tree.filter(path -> Files.isRegularFile(path) || !Files.exists(path))
                    .limit(MOST_FILES + 1)
                    .map(path -> new LocalFile(path, name(root, path)))
                    .collect(Collectors.toList());
            if (files.size() > MOST_FILES) {
                throw new BobbinException(root + " has more than " + MOST_FILES + " files. Pack it as an archive");
            }
            return files;
        } catch (IOException e) {
            throw LocalFile.unreadable(root, e);
        } catch (UncheckedIOException e) {
            throw new BobbinException("Cannot list " + root + ": " + e.getCause(), e);
        }
    }

    private static String name(Path root, Path file) {
        String name = root.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.chars().anyMatch(c -> c == UNDECODED || Character.isISOControl(c))) {
            throw new BobbinException("In " + root + ", the name '" + name.replaceAll("\\p{Cc}", "?")
                    + "' has a control character, or is not text in this locale. Rename it, or set LC_ALL=C.UTF-8");
        }
        return name;
    }
}
