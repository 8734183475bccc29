package dev.bobbin.client.upload;

import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file or folder on this machine, and its name in the job's working folder. */
public final class LocalResource {
    final Path path;
    final String name;
    final boolean isArchive;

    private LocalResource(Path path, String name, boolean isArchive) {
        this.path = path;
        this.name = name;
        this.isArchive = isArchive;
    }

    /** A file, or a folder with all that is in it, under its own name. */
    public static LocalResource of(Path path) {
        Path absolute = path.toAbsolutePath();
        return new LocalResource(absolute, Objects.toString(absolute.normalize().getFileName(), ""), false);
    }

    public LocalResource named(String relativePath) {
        return new LocalResource(path, relativePath, isArchive);
    }

    /** A zip, jar, tar or tar.gz, to be unpacked into a folder of this resource's name. */
    public LocalResource unpacked() {
        return new LocalResource(path, name, true);
    }

    public Path path() {
        return path;
    }

    public String name() {
        return name;
    }

    /** The count and sizes of the files that an upload would take now. It reads none of them. */
    public LongSummaryStatistics fileSizes() {
        return new LocalTree(path).files.stream().mapToLong(LocalFile::size).summaryStatistics();
    }

    @Override
    @SuppressWarnings("PatternMatchingInstanceof") // Java 11 has none.
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof LocalResource)) {
            return false;
        }
        LocalResource that = (LocalResource) other;
        return path.equals(that.path) && name.equals(that.name) && isArchive == that.isArchive;
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, name, isArchive);
    }
}
