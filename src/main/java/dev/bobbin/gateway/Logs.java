package dev.bobbin.gateway;

import dev.bobbin.job.Attempt;
import dev.bobbin.protocol.Names;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.Listing;
import dev.bobbin.storage.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads an attempt's output from its chunks, in bounded memory. */
public final class Logs {
    private static final int READ_BYTES = 1 << 20;
    private static final int READS_BY_NAME = 4;

    private final BlobStore output;

    Logs(BlobStore output) {
        this.output = output;
    }

    public enum Stream {
        STDOUT,
        STDERR;

        /** The bytes that the record vouches for. */
        public long size(Attempt attempt) {
            return this == STDOUT ? attempt.logs().stdout() : attempt.logs().stderr();
        }

        private String fileName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Chunk(String name, long offset, long size) {}

    private record Piece(String name, long offsetInChunk, int length) {}

    /** Hands over exactly the bytes from one offset up to the other, or throws. */
    public void copy(Attempt attempt, Stream stream, long from, long to, Consumer<byte[]> sink) {
        for (long position = copyByName(attempt, stream, from, to, sink); position < to; ) {
            long before = position;
            List<Piece> batch = new ArrayList<>();
            long batchStart = position;
            for (Chunk chunk : chunks(attempt, Names.logSegmentPrefix(stream.fileName(), position))) {
                long end = Math.min(chunk.offset() + chunk.size(), to);
                while (chunk.offset() <= position && position < end) {
                    int length = (int) Math.min(end - position, READ_BYTES);
                    batch.add(new Piece(chunk.name(), position - chunk.offset(), length));
                    position += length;
                    if (position - batchStart >= READ_BYTES) {
                        Parallel.map(batch, this::read).forEach(sink);
                        batch.clear();
                        batchStart = position;
                    }
                }
            }
            Parallel.map(batch, this::read).forEach(sink);
            if (position == before) {
                throw gone();
            }
        }
    }

    /** A follower is always at a chunk's start, so it need not list a segment that may hold thousands of them. */
    private long copyByName(Attempt attempt, Stream stream, long from, long to, Consumer<byte[]> sink) {
        long position = from;
        for (int read = 0; read < READS_BY_NAME && position < to; read++) {
            String name = Attempts.outputFile(attempt, Names.logChunk(stream.fileName(), position));
            Optional<BlobStore.Blob> chunk = output.read(name, 0, (int) Math.min(to - position, READ_BYTES));
            if (chunk.isEmpty()) {
                break;
            }
            sink.accept(chunk.get().content());
            position += chunk.get().content().length;
        }
        return position;
    }

    /** What is stored without a gap. A dead controller may have stored more than its last heartbeat told of. */
    long measure(Attempt attempt, Stream stream) {
        long size = 0;
        for (Chunk chunk : chunks(attempt, Names.logPrefix(stream.fileName()))) {
            if (chunk.offset() <= size) {
                size = Math.max(size, chunk.offset() + chunk.size());
            }
        }
        return size;
    }

    private List<Chunk> chunks(Attempt attempt, String prefix) {
        return Listing.of(output, Attempts.outputFile(attempt, prefix))
                .filter(entry -> entry.name().matches(".*\\.\\d{7}\\.\\d{14}"))
                .map(entry -> new Chunk(entry.name(), Names.offsetOfLogChunk(entry.name()), entry.size()))
                .toList();
    }

    private byte[] read(Piece piece) {
        return output.read(piece.name(), piece.offsetInChunk(), piece.length())
                .map(BlobStore.Blob::content)
                .filter(content -> content.length == piece.length())
                .orElseThrow(Logs::gone);
    }

    private static StorageException gone() {
        return new StorageException("A part of this log is no longer in storage");
    }
}
