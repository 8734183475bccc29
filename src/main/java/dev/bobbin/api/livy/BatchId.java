package dev.bobbin.api.livy;

import dev.bobbin.job.JobId;
import java.util.Locale;
import java.util.Optional;

/** A job's id as one integer: its seconds above its 20 random bits. That stays below 2^53 until the year 2242. */
final class BatchId {
    private static final int RANDOM_BITS = 20;

    private BatchId() {}

    static long of(JobId id) {
        String[] parts = id.text().split("_", -1);
        return (Long.parseLong(parts[1]) << RANDOM_BITS) | Long.parseLong(parts[2]);
    }

    static Optional<JobId> parse(String text) {
        if (!text.matches("\\d{1,16}")) {
            return Optional.empty();
        }
        long id = Long.parseLong(text);
        return JobId.parse(String.format(Locale.ROOT, "job_%d_%04d", id >> RANDOM_BITS, id % (1 << RANDOM_BITS)));
    }
}
