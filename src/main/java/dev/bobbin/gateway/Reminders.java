package dev.bobbin.gateway;

import dev.bobbin.job.JobId;
import dev.bobbin.storage.BlobStore;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Settled jobs that need one more look much later. They list earliest first, so the sweep reads only what is due. */
final class Reminders {
    private static final String PREFIX = "later/";
    private static final int BATCH = 200;

    private final BlobStore store;

    Reminders(BlobStore store) {
        this.store = store;
    }

    record Reminder(String name, JobId job) {}

    void add(JobId job, Instant due) {
        store.put(timePrefix(due.plusSeconds(1)) + job, new byte[0]);
    }

    List<Reminder> due(Instant now) {
        String limit = timePrefix(now);
        return store.list(PREFIX, null, BATCH).entries().stream()
                .map(BlobStore.Entry::name)
                .filter(name -> name.compareTo(limit) < 0)
                .map(name -> new Reminder(name, new JobId(name.substring(limit.length()))))
                .toList();
    }

    void remove(Reminder reminder) {
        store.delete(reminder.name());
    }

    private static String timePrefix(Instant time) {
        return String.format(Locale.ROOT, "%s%012d-", PREFIX, time.getEpochSecond());
    }
}
