package dev.bobbin.gateway;

import dev.bobbin.job.Attempt;
import dev.bobbin.job.Job;
import dev.bobbin.job.JobId;
import dev.bobbin.storage.StorageException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One thread per job that is being looked at, shared by all who watch it. It lives while someone waits or the job is
 * about to change. It only makes things quick: the sweep would do the same from storage alone.
 */
final class Watches {
    private static final Logger LOG = Logger.getLogger(Watches.class);

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<JobId, Watch> watches = new HashMap<>();
    private final SequencedSet<JobId> awaitingSlot = new LinkedHashSet<>();
    private final JobRecords records;
    private final Advancer advancer;
    private final Admission admission;
    private final Clock clock;
    private final Duration pollInterval;
    private final Duration sweepInterval;
    private boolean closed;

    Watches(JobRecords records, Advancer advancer, Admission admission, Gateway.Options options) {
        this.records = records;
        this.advancer = advancer;
        this.admission = admission;
        this.clock = options.clock();
        this.pollInterval = options.pollInterval();
        this.sweepInterval = options.sweepInterval();
    }

    /** Has the job looked at now, starting from a record that was just read or written. */
    void nudge(StoredJob job) {
        lock.lock();
        try {
            watch(job).nudge();
        } finally {
            lock.unlock();
        }
    }

    /** As {@link #nudge}, and returns the record after that look, or the latest one when patience runs out. */
    StoredJob look(StoredJob job, Duration patience) {
        lock.lock();
        try {
            Watch watch = watch(job);
            long wanted = watch.begun + 1;
            watch.nudge();
            watch.await(() -> watch.finished >= wanted, patience);
            return watch.latest;
        } finally {
            lock.unlock();
        }
    }

    /** Polls until the condition holds or the time is up. Throws if the answer may be stale for a storage fault. */
    StoredJob await(StoredJob job, Predicate<Job> condition, Duration limit) {
        lock.lock();
        Watch watch = watch(job);
        watch.waiters++;
        try {
            watch.wake.signal();
            watch.await(() -> condition.test(watch.latest.job()), limit);
            if (watch.failure != null && !condition.test(watch.latest.job())) {
                throw watch.failure;
            }
            return watch.latest;
        } finally {
            watch.waiters--;
            lock.unlock();
        }
    }

    void close() {
        lock.lock();
        try {
            closed = true;
            watches.values().forEach(watch -> {
                watch.wake.signal();
                watch.news.signalAll();
            });
        } finally {
            lock.unlock();
        }
    }

    private Watch watch(StoredJob job) {
        Watch watch = watches.computeIfAbsent(job.job().id(), id -> {
            Watch created = new Watch(job);
            Thread.startVirtualThread(created::run);
            return created;
        });
        watch.publish(job);
        return watch;
    }

    /** Hands a freed slot to the job that has waited longest here, without waiting for the sweep. */
    private void passSlotOn(Job before, Job after) {
        if (admission.waitsForRoom(after.attempt())) {
            awaitingSlot.add(after.id());
        } else {
            awaitingSlot.remove(after.id());
        }
        Attempt same = after.attempts().get(before.attempt().number() - 1);
        boolean freed = (before.attempt().slot() != null && same.slot() == null)
                || (after.spec().startsChildren()
                        && same.closed()
                        && !before.attempt().closed());
        if (freed && !awaitingSlot.isEmpty()) {
            JobId next = awaitingSlot.removeFirst();
            Thread.ofVirtual()
                    .uncaughtExceptionHandler((thread, failure) -> LOG.warnf("%s: %s", next, failure.getMessage()))
                    .start(() -> nudge(records.reread(next)));
        }
    }

    private final class Watch {
        final Condition wake = lock.newCondition();
        final Condition news = lock.newCondition();
        StoredJob latest;

        @Nullable
        StorageException failure;

        boolean nudged = true;
        int waiters;
        long begun;
        long finished;

        Watch(StoredJob job) {
            latest = job;
        }

        void nudge() {
            nudged = true;
            wake.signal();
        }

        void publish(StoredJob job) {
            lock.lock();
            try {
                if (job.job().revision() >= latest.job().revision()) {
                    passSlotOn(latest.job(), job.job());
                }
                if (job.job().revision() > latest.job().revision()) {
                    latest = job;
                    news.signalAll();
                }
            } finally {
                lock.unlock();
            }
        }

        void await(BooleanSupplier condition, Duration limit) {
            try {
                for (long left = limit.toNanos(); left > 0 && !closed && !condition.getAsBoolean(); ) {
                    left = news.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                throw Parallel.interrupted(e);
            }
        }

        void run() {
            lock.lock();
            try {
                boolean again = !closed;
                while (again) {
                    Optional<StoredJob> fresh = nudged ? Optional.of(latest) : Optional.empty();
                    nudged = false;
                    begun++;
                    Optional<Instant> due = lookUnlocked(fresh, latest.job().id());
                    finished++;
                    news.signalAll();
                    again = pause(due.map(time -> Duration.between(clock.instant(), time))
                            .filter(wait -> wait.compareTo(sweepInterval) < 0));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                watches.remove(latest.job().id());
                lock.unlock();
            }
        }

        private Optional<Instant> lookUnlocked(Optional<StoredJob> fresh, JobId id) {
            StorageException fault = null;
            lock.unlock();
            try {
                return advancer.look(fresh.orElseGet(() -> records.reread(id)), this::publish);
            } catch (StorageException e) {
                fault = e;
                LOG.warnf("%s: %s", id, e.getMessage());
                return Optional.empty();
            } catch (RuntimeException e) {
                LOG.errorf(e, "%s could not be advanced", id);
                return Optional.empty();
            } finally {
                lock.lock();
                failure = fault;
            }
        }

        /** False if there is no reason to look again soon. */
        private boolean pause(Optional<Duration> due) throws InterruptedException {
            long start = System.nanoTime();
            while (!closed && !nudged) {
                long pause = Math.min(
                        due.map(Duration::toNanos).orElse(Long.MAX_VALUE),
                        waiters > 0 ? pollInterval.toNanos() : Long.MAX_VALUE);
                if (pause == Long.MAX_VALUE) {
                    return false;
                }
                long left = pause - (System.nanoTime() - start);
                if (left <= 0) {
                    return true;
                }
                wake.awaitNanos(left);
            }
            return !closed;
        }
    }
}
