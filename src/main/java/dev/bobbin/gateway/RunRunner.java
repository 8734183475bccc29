package dev.bobbin.gateway;

import dev.bobbin.gateway.RunRecords.Stored;
import dev.bobbin.incremental.News;
import dev.bobbin.incremental.Run;
import dev.bobbin.incremental.RunRules;
import dev.bobbin.storage.BlobStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what {@link RunRules} decides. In one gateway a run has one thread at most, shared by all who wait for it.
 * The sweep does the same from storage alone.
 */
final class RunRunner {
    private static final Logger LOG = Logger.getLogger(RunRunner.class);
    private static final Duration SWEEP_PATIENCE = Duration.ofSeconds(10);

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Watch> watches = new HashMap<>();
    private final RunRecords records;
    private final GroupIndex index;
    private final RunSteps steps;
    private final Gateway.Options options;
    private volatile Consumer<Run> onFinal = run -> {};

    RunRunner(BlobStore store, RunSteps steps, Gateway.Options options) {
        this.records = new RunRecords(store);
        this.index = GroupIndex.ofRuns(store);
        this.steps = steps;
        this.options = options;
    }

    /** The listener may hear of a run more than once, and must not block. */
    void whenFinal(Consumer<Run> listener) {
        onFinal = listener;
    }

    /** The marker and the index entries come first, and the record commits. Returns the run that has the id. */
    Run begin(Run run) {
        Parallel.run(index.announce(run.charter()));
        Run stored =
                records.create(run) ? run : records.reread(run.charter().id()).run();
        if (!stored.charter().createdAt().equals(run.charter().createdAt())) {
            index.withdraw(run.charter());
        }
        nudge(run.charter().id());
        return stored;
    }

    Run cancel(Stored start) {
        String id = start.run().charter().id();
        for (Stored stored = start; ; stored = records.reread(id)) {
            Optional<Stored> after = store(stored, new News.Cancel());
            if (after.isPresent()) {
                nudge(id);
                return after.get().run();
            }
        }
    }

    void nudge(String id) {
        watching(id, Watch::nudge);
    }

    /** Returns when the condition holds, the run is final or the time is up. */
    Run await(Run run, Predicate<Run> condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        return Objects.requireNonNull(watching(run.charter().id(), watch -> {
                    watch.see(run);
                    long interval = options.pollInterval().toNanos();
                    while (!watch.isAt(condition.or(seen -> seen.state().isFinal()))
                            && deadline - System.nanoTime() > 0) {
                        watch.pause(Math.min(deadline, watch.nudgedAt + interval));
                        if (System.nanoTime() - watch.nudgedAt >= interval) {
                            watch.nudge();
                        }
                    }
                })
                .latest);
    }

    void sweep() {
        Sweep.tolerating(() -> Sweep.forEach(
                index.unsettled(),
                id -> watching(id, watch -> {
                    long deadline = System.nanoTime() + SWEEP_PATIENCE.toNanos();
                    watch.nudge();
                    while (watch.busy && deadline - System.nanoTime() > 0) {
                        watch.pause(deadline);
                    }
                })));
    }

    /** Takes steps until there is only waiting. */
    private void advance(String id) {
        Optional<Stored> first = records.read(id);
        if (first.isEmpty()) {
            index.dropIfAbandoned(id, () -> {});
            return;
        }
        Stored stored = first.get();
        for (Optional<News> news = Optional.of(new News.Tick()); news.isPresent(); ) {
            Optional<Stored> after = store(stored, news.get());
            if (after.isEmpty()) {
                stored = records.reread(id);
                news = Optional.of(new News.Tick());
                continue;
            }
            stored = after.get();
            Run run = stored.run();
            watching(id, watch -> watch.see(run));
            news = steps.take(RunRules.owed(run, options.clock().instant()), run);
        }
        if (stored.run().state().isFinal()) {
            onFinal.accept(stored.run());
            index.settle(id);
        }
    }

    /** Empty if the record has changed since it was read. */
    private Optional<Stored> store(Stored stored, News news) {
        Optional<Run> next = RunRules.decide(stored.run(), news, options.clock().instant());
        if (next.isEmpty()) {
            return Optional.of(stored);
        }
        Run run = next.get();
        Optional<Stored> replaced = records.replace(stored, run);
        if (replaced.isPresent() && run.state() != stored.run().state()) {
            LOG.infof("%s of %s is %s", run.charter().id(), run.charter().user(), run.state());
        }
        return replaced;
    }

    private Watch watching(String id, Consumer<Watch> action) {
        lock.lock();
        Watch watch = watches.computeIfAbsent(id, Watch::new);
        watch.users++;
        try {
            action.accept(watch);
            return watch;
        } finally {
            if (--watch.users == 0 && !watch.busy) {
                watches.remove(id);
            }
            lock.unlock();
        }
    }

    private final class Watch {
        final String id;
        final Condition news = lock.newCondition();
        volatile @Nullable Run latest;
        boolean busy;
        boolean nudged;
        long nudgedAt = System.nanoTime();
        int users;

        Watch(String id) {
            this.id = id;
        }

        void see(Run run) {
            Run known = latest;
            if (known == null || run.revision() > known.revision()) {
                latest = run;
                news.signalAll();
            }
        }

        boolean isAt(Predicate<Run> condition) {
            return Optional.ofNullable(latest).filter(condition).isPresent();
        }

        @SuppressWarnings("WaitNotInLoop") // its callers loop
        void pause(long until) {
            try {
                news.awaitNanos(until - System.nanoTime());
            } catch (InterruptedException e) {
                throw Parallel.interrupted(e);
            }
        }

        void nudge() {
            nudgedAt = System.nanoTime();
            nudged = true;
            if (!busy) {
                next();
            }
        }

        private void next() {
            busy = nudged;
            nudged = false;
            news.signalAll();
            if (busy) {
                Thread.startVirtualThread(() -> {
                    try {
                        Sweep.tolerating(() -> advance(id));
                    } finally {
                        watching(id, Watch::next);
                    }
                });
            }
        }
    }
}
