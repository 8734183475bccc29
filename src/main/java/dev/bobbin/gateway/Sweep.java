package dev.bobbin.gateway;

import dev.bobbin.gateway.Documents.SlotDocument;
import dev.bobbin.job.Attempt;
import dev.bobbin.job.Job;
import dev.bobbin.job.JobId;
import dev.bobbin.job.Observation;
import dev.bobbin.job.Ticket;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.Listing;
import dev.bobbin.storage.StorageException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Finds, in storage alone, all that is still owed, and has it done. Any number may run at once. */
final class Sweep {
    private static final Logger LOG = Logger.getLogger(Sweep.class);
    /** Far longer than any submit takes between its marker and its record. */
    private static final Duration ABANDONED_SUBMIT = Duration.ofMinutes(10);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final BlobStore store;
    private final JobRecords records;
    private final Reminders reminders;
    private final Admission admission;
    private final Advancer advancer;
    private final Watches watches;
    private final Clock clock;

    Sweep(BlobStore store, Admission admission, Advancer advancer, Watches watches, Clock clock) {
        this.store = store;
        this.records = new JobRecords(store);
        this.reminders = Reminders.ofJobs(store);
        this.admission = admission;
        this.advancer = advancer;
        this.watches = watches;
        this.clock = clock;
    }

    void run() {
        tolerating(() -> {
            forEach(admission.taken(), this::checkSlot);
            forEach(admission.launchers().holders(), this::checkSeat);
            // Oldest first, so that jobs get free slots in the order of their arrival.
            forEach(Listing.of(store, Index.UNSETTLED).toList().reversed(), marker -> checkMarker(marker.name()));
            forEach(reminders.due(clock.instant()), reminder -> {
                records.read(new JobId(reminder.id())).ifPresent(job -> advancer.look(job, changed -> {}));
                reminders.remove(reminder);
            });
        });
    }

    private void checkMarker(String marker) {
        Ticket ticket = Index.ticketOf(Index.UNSETTLED, marker);
        Optional<StoredJob> job = records.read(ticket);
        if (job.isEmpty() && ticket.createdAt().plus(ABANDONED_SUBMIT).isBefore(clock.instant())) {
            records.bury(ticket.id());
            job = records.read(ticket);
            if (job.isEmpty()) {
                store.delete(marker);
            }
        }
        job.ifPresent(found -> watches.look(found, PATIENCE));
    }

    private void checkSeat(SlotDocument holder) {
        Job job = records.reread(holder.job()).job();
        if (job.attempts().get(holder.attempt() - 1).closed()) {
            admission.launchers().release(job, holder.attempt());
        }
    }

    private void checkSlot(int slot) {
        Optional<SlotDocument> holder = admission.holder(slot);
        if (holder.isEmpty()) {
            return;
        }
        StoredJob job = records.reread(holder.get().job());
        int index = holder.get().attempt() - 1;
        Attempt attempt = job.job().attempts().get(index);
        if (attempt.slot() == null && !attempt.closed()) {
            Observation admitted = Observation.Found.about(attempt, new Observation.Admitted(slot));
            attempt = advancer.apply(job, admitted).job().attempts().get(index);
        }
        if (attempt.closed() || (attempt.slot() != null && attempt.slot() != slot)) {
            admission.release(slot, holder.get());
        }
    }

    /** One damaged record must not hold up the other jobs. */
    static <T> void forEach(List<T> items, Consumer<T> action) {
        Parallel.run(items.stream()
                .<Runnable>map(item -> () -> tolerating(() -> action.accept(item)))
                .toList());
    }

    static void tolerating(Runnable work) {
        try {
            work.run();
        } catch (StorageException e) {
            LOG.warnf("Sweep: %s", e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The sweep failed", e);
        }
    }
}
