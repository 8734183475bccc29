package dev.bobbin.client.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hashes files, and remembers the hashes by each file's {@linkplain LocalFile#stamp stamp}. Each tree has one page,
 * which is replaced whole, so processes need no lock: the last one wins, and what it wrote is true. A page that cannot be
 * read or written only costs hashing.
 */
final class HashCache {
    /** An edit within one tick of a file system's clock leaves the stamp as it was. FAT's tick is two seconds. */
    private static final Duration SETTLED = Duration.ofMillis(2100);

    private static final Duration KEPT = Duration.ofDays(90);
    private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");
    private static final String PAGE = ".hashes";

    private final Path folder;

    HashCache(Path folder) {
        this.folder = folder;
    }

    /** The time is one from before the trees were listed. */
    Map<LocalFile, String> hashes(Collection<LocalTree> trees, Instant listedAt) {
        Map<LocalFile, String> hashes = new HashMap<>();
        Map<LocalTree, Properties> pages = new HashMap<>();
        List<LocalFile> unknown = new ArrayList<>();
        for (LocalTree tree : trees) {
            Properties page = read(tree);
            pages.put(tree, page);
            for (LocalFile file : tree.files) {
                String known = page.getProperty(file.stamp(), "");
                if (HASH.matcher(known).matches()) {
                    hashes.put(file, known);
                } else {
                    unknown.add(file);
                }
            }
        }
        if (!unknown.isEmpty()) {
            hashes.putAll(Workers.map(unknown, Runtime.getRuntime().availableProcessors(), LocalFile::hash));
            pages.forEach((tree, before) -> {
                Properties page = new Properties();
                tree.files.stream()
                        .filter(LocalFile::stampShowsEveryChange)
                        .filter(file -> file.wasLastChangedBefore(listedAt.minus(SETTLED)))
                        .forEach(file -> page.put(file.stamp(), hashes.get(file)));
                if (!page.equals(before)) {
                    write(tree, page);
                }
            });
            prune(listedAt.minus(KEPT));
        }
        return hashes;
    }

    void forget(LocalTree tree) {
        write(tree, new Properties());
    }

    private Properties read(LocalTree tree) {
        Properties page = new Properties();
        try (InputStream in = Files.newInputStream(pageOf(tree))) {
            page.load(in);
            return page;
        } catch (IOException | IllegalArgumentException absentOrDamaged) {
            return new Properties();
        }
    }

    private void write(LocalTree tree, Properties page) {
        try {
            // A temporary file is its owner's alone.
            Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", PAGE);
            try (OutputStream out = Files.newOutputStream(draft)) {
                page.store(out, null);
            }
            Files.move(draft, pageOf(tree), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException unwritable) {
            // As under a read-only home.
        }
    }

    private void prune(Instant oldest) {
        File[] stale = folder.toFile()
                .listFiles(page -> page.getName().endsWith(PAGE) && page.lastModified() < oldest.toEpochMilli());
        Stream.of(Objects.requireNonNullElse(stale, new File[0])).forEach(File::delete);
    }

    private Path pageOf(LocalTree tree) {
        return folder.resolve(
                LocalFile.hex(LocalFile.sha256().digest(tree.root.toString().getBytes(UTF_8))) + PAGE);
    }
}
