package dev.bobbin.incremental;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One file of a user's data.
 *
 * @param name relative to the folder that was listed
 * @param modified in milliseconds
 * @param etag empty where the store has none
 */
public record DataFile(String name, long size, long modified, String etag) {
    private static final Pattern HIDDEN = Pattern.compile("(^|/)[._]");

    /** Hadoop's readers skip the others. */
    public boolean isData() {
        return !HIDDEN.matcher(name).find();
    }

    public static List<DataFile> dataAmong(List<DataFile> files) {
        return files.stream()
                .filter(DataFile::isData)
                .sorted(Comparator.comparing(DataFile::name))
                .toList();
    }
}
