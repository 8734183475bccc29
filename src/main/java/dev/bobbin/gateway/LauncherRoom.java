package dev.bobbin.gateway;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Cluster.MasterShare;
import dev.bobbin.cluster.YarnCluster;
import dev.bobbin.gateway.Documents.Launchers;
import dev.bobbin.gateway.Documents.Seat;
import dev.bobbin.job.Job;
import dev.bobbin.kind.Kinds;
import dev.bobbin.protocol.Sha256;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.BlobStore.Blob;
import dev.bobbin.storage.Listing;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Keeps jobs that start children from filling a queue's share for application masters, which their children need too.
 * Each is counted with its own container and one child's master. One blob per queue lists them, changed by
 * compare-and-swap, so the sum holds across gateways. A seat is freed when its attempt is closed.
 */
final class LauncherRoom {
    static final String WAITING = "Waiting for room in queue '";
    private static final String QUEUES = "launchers/";
    /** YARN rounds containers up to its minimum allocation, which its REST API does not tell. This is the default. */
    private static final int ROUNDING_MB = 1024;
    /** MapReduce's and Spark's masters take this by default. */
    private static final int USUAL_MASTER_MB = 2048;

    private static final int SMALLEST_MASTER_MB = 512;

    private final BlobStore store;
    private final Cluster cluster;

    LauncherRoom(BlobStore store, Cluster cluster) {
        this.store = store;
        this.cluster = cluster;
    }

    /** Empty if the job has a seat now or needs none, and otherwise why it waits. */
    Optional<String> take(Job job) {
        if (!needsSeat(job)) {
            return Optional.empty();
        }
        String queue = job.spec().container().queue();
        MasterShare share = cluster.masterShare(queue, job.user());
        int own = job.spec().container().memoryMb() + YarnCluster.CONTROLLER_MEMORY_MB;
        Optional<Integer> child =
                Kinds.of(job.spec().kind()).childMasterMb(job.spec().tool());
        long most = Math.min(share.queueMb(), share.userMb());
        if (most > 0 && own + child.orElse(SMALLEST_MASTER_MB) > share.oneJobMb()) {
            return Optional.of(
                    WAITING + queue + "': its masters get " + most + " MB in all, too little for this job's " + own
                            + " MB and its child's master. Raise yarn.scheduler.capacity.maximum-am-resource-percent, which is 10% by default.");
        }
        Seat seat = new Seat(Admission.holder(job), job.user(), rounded(own) + rounded(child.orElse(USUAL_MASTER_MB)));
        List<Seat> seats = change(
                name(job),
                taken -> has(taken, seat.holder()) || !fits(taken, seat, share)
                        ? taken
                        : Stream.concat(taken.stream(), Stream.of(seat)).toList());
        if (has(seats, seat.holder())) {
            return Optional.empty();
        }
        return Optional.of(WAITING
                + queue
                + (most > 0
                        ? "': other jobs that start children hold its share for masters, " + most + " MB."
                        : "': its share for masters is not known, so jobs that start children run one at a time."));
    }

    /** The job's queue, and one of its attempts. */
    void release(Job job, int attempt) {
        if (needsSeat(job)) {
            Documents.SlotDocument holder = new Documents.SlotDocument(job.id(), attempt);
            change(
                    name(job),
                    taken -> taken.stream()
                            .filter(seat -> !seat.holder().equals(holder))
                            .toList());
        }
    }

    List<Documents.SlotDocument> holders() {
        return Listing.of(store, QUEUES)
                .flatMap(queue -> seats(store.read(queue.name())).stream())
                .map(Seat::holder)
                .toList();
    }

    private boolean needsSeat(Job job) {
        return job.spec().startsChildren() && cluster.isYarn();
    }

    private static boolean fits(List<Seat> taken, Seat seat, MasterShare share) {
        long all = taken.stream().mapToLong(Seat::memoryMb).sum();
        long own = taken.stream()
                .filter(other -> other.user().equals(seat.user()))
                .mapToLong(Seat::memoryMb)
                .sum();
        return taken.isEmpty()
                || (all + seat.memoryMb() <= share.queueMb() && (own == 0 || own + seat.memoryMb() <= share.userMb()));
    }

    private List<Seat> change(String name, UnaryOperator<List<Seat>> change) {
        while (true) {
            Optional<Blob> blob = store.read(name);
            List<Seat> before = seats(blob);
            List<Seat> after = change.apply(before);
            if (after.equals(before)) {
                return after;
            }
            byte[] content = Documents.write(new Launchers(after));
            if ((blob.isEmpty()
                            ? store.create(name, content)
                            : store.replace(name, content, blob.get().version().etag()))
                    .isPresent()) {
                return after;
            }
        }
    }

    private static List<Seat> seats(Optional<Blob> blob) {
        return blob.map(found -> Documents.read(found, Launchers.class).seats()).orElse(List.of());
    }

    private static boolean has(List<Seat> seats, Documents.SlotDocument holder) {
        return seats.stream().anyMatch(seat -> seat.holder().equals(holder));
    }

    private static long rounded(long megabytes) {
        return Math.ceilDiv(megabytes, ROUNDING_MB) * ROUNDING_MB;
    }

    /** By the last part of the queue's name, since "root.etl" and "etl" are one queue. */
    private static String name(Job job) {
        String queue = job.spec().container().queue();
        return QUEUES + Sha256.of(queue.substring(queue.lastIndexOf('.') + 1)).substring(0, 32);
    }
}
