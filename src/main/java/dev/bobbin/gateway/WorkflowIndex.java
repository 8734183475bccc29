package dev.bobbin.gateway;

import dev.bobbin.job.JobId;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.Listing;
import dev.bobbin.workflow.Charter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds workflows: those that still owe something, those of a user, and those that may have planned a job's id. */
final class WorkflowIndex {
    private static final String UNSETTLED = "workflows/unsettled/";
    private static final String PLANNED = "workflows/planned/";
    /** No creation takes this long between its marker and its first entry. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    private static final byte[] EMPTY = {};

    private final BlobStore store;

    WorkflowIndex(BlobStore store) {
        this.store = store;
    }

    record Listed(String id, String time) {
        /** Of two creations that raced with one key, only one's entries stand for it. */
        boolean isOf(Charter charter) {
            return time.equals(Index.newestFirst(charter.createdAt()));
        }
    }

    /** The writes that come before a workflow's first entry. */
    List<Runnable> announce(Charter charter) {
        return Stream.concat(Stream.of(UNSETTLED + charter.id()), listings(charter))
                .map(this::marking)
                .toList();
    }

    /** For a creation that has lost to one of another moment. */
    void withdraw(Charter loser) {
        listings(loser).forEach(store::delete);
    }

    /** The write that comes before a batch of jobs, whose ids share their seconds. */
    Runnable plan(String workflow, JobId anyOfBatch) {
        return marking(PLANNED + anyOfBatch.seconds() + "/" + workflow);
    }

    List<String> planners(JobId id) {
        return idsUnder(PLANNED + id.seconds() + "/");
    }

    List<String> unsettled() {
        return idsUnder(UNSETTLED);
    }

    void settle(String id) {
        store.delete(UNSETTLED + id);
    }

    /** For a marker with no workflow. A replay writes it anew, and so keeps it. */
    void dropIfAbandoned(String id, Runnable first) {
        store.read(UNSETTLED + id)
                .filter(marker -> marker.age().compareTo(ABANDONED) > 0)
                .ifPresent(marker -> {
                    first.run();
                    store.delete(UNSETTLED + id, marker.version().etag());
                });
    }

    /** Newest first. Without a user, everyone's. The cursor is the last name of the page before. */
    JobQuery.Page<Listed> list(@Nullable String user, @Nullable String cursor, int limit) {
        String facet = facet(user);
        List<String> names = Listing.of(store, facet)
                .map(blob -> blob.name().substring(facet.length()))
                .dropWhile(name -> cursor != null && name.compareTo(cursor) <= 0)
                .limit(limit + 1L)
                .toList();
        return new JobQuery.Page<>(
                names.stream()
                        .limit(limit)
                        .map(name -> name.split("-", 2))
                        .map(parts -> new Listed(parts[1], parts[0]))
                        .toList(),
                names.size() > limit ? names.get(limit - 1) : null);
    }

    private List<String> idsUnder(String prefix) {
        return Listing.of(store, prefix)
                .map(blob -> blob.name().substring(prefix.length()))
                .toList();
    }

    private Runnable marking(String name) {
        return () -> store.put(name, EMPTY);
    }

    private static Stream<String> listings(Charter charter) {
        return Stream.of(facet(null), facet(charter.user()))
                .map(facet -> facet + Index.newestFirst(charter.createdAt()) + "-" + charter.id());
    }

    private static String facet(@Nullable String user) {
        return user == null ? "workflows/all/" : "workflows/user/" + user + "/";
    }
}
