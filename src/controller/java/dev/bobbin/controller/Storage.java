package dev.bobbin.controller;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;

/** The files that the controller reads and writes. */
interface Storage {
    /** Of all who try, anywhere, exactly one gets true. */
    boolean createEmptyIfAbsent(URI file) throws IOException;

    /** Not atomic: a reader may see the file missing, empty or cut short. */
    void overwrite(URI file, byte[] content) throws IOException;

    /** Empty if there is no file at that address. */
    Optional<FileInfo> info(URI file) throws IOException;

    InputStream open(URI file) throws IOException;

    /** What YARN must be told about a file to localise it. */
    final class FileInfo {
        final long size;
        final long timestamp;

        FileInfo(long size, long timestamp) {
            this.size = size;
            this.timestamp = timestamp;
        }
    }
}
