package dev.bobbin.gateway;

import dev.bobbin.storage.BlobStore;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Settled jobs or workflows that need one more look much later. They list earliest first, so the sweep reads only what is due. */
final class Reminders {

    private static final int BATCH = 200;

    private final BlobStore store;
    private final String prefix;

    private Reminders(BlobStore store, String prefix) {
        this.store = store;
        this.prefix = prefix;
    }

    static Reminders ofJobs(BlobStore store) {
        return new Reminders(store, "later/");
    }

    static Reminders ofWorkflows(BlobStore store) {
        return new Reminders(store, "workflows/later/");
    }

    record Reminder(String name, String id) {}

    void add(String id, Instant due) {
        store.put(timePrefix(due.plusSeconds(1)) + id, new byte[0]);
    }

    List<Reminder> due(Instant now) {
        String limit = timePrefix(now);
        return store.list(prefix, null, BATCH).entries().stream()
                .map(BlobStore.Entry::name)
                .filter(name -> name.compareTo(limit) < 0)
                .map(name -> new Reminder(name, name.substring(limit.length())))
                .toList();
    }

    void remove(Reminder reminder) {
        store.delete(reminder.name());
    }

    private String timePrefix(Instant time) {
        return String.format(Locale.ROOT, "%s%012d-", prefix, time.getEpochSecond());
    }
}
