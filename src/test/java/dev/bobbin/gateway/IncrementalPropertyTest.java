package dev.bobbin.gateway;

import static dev.bobbin.testing.Warehouse.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.incremental.Ledger;
import dev.bobbin.incremental.Run;
import dev.bobbin.job.State;
import dev.bobbin.location.Address;
import dev.bobbin.location.LocalTree;
import dev.bobbin.testing.DataFolder;
import dev.bobbin.testing.Together;
import dev.bobbin.testing.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of arrivals, corrections, deletions, moving windows, failing jobs, racing runs and crashes. */
class IncrementalPropertyTest {
    private static final int DAYS = 16;
    private static final int STEPS = 70;

    @RegisterExtension
    final World world = new World();

    private Warehouse data;
    private RunDriver runs;

    @BeforeEach
    void stock(@DataFolder Path folder) {
        data = new Warehouse(folder);
        runs = new RunDriver(world, data);
    }

    /** Each unfinished run's first and last day. */
    private final Map<String, List<Integer>> going = new LinkedHashMap<>();

    private final Map<String, FakeController> jobs = new HashMap<>();

    /** For each unfinished run, what a count from scratch has given at any time since it began. */
    private final Map<String, Set<Map<String, Integer>>> rightFor = new HashMap<>();

    private final Set<Map<String, Integer>> everRight = new HashSet<>(Set.of(Map.of()));
    private Random random;
    private boolean preserving;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("histories", 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theIncrementalResultEqualsTheOneFromScratch(int seed) {
        random = new Random(seed * 7919L);
        preserving = seed % 4 == 3;
        IntStream.rangeClosed(1, DAYS)
                .filter(day -> day == DAYS || random.nextInt(5) > 0)
                .forEach(this::deliver);
        String newest = "";
        for (int step = 0; step < STEPS; step++) {
            act();
            going.forEach((id, window) -> rightFor.computeIfAbsent(id, none -> new HashSet<>())
                    .add(data.fromScratch(window.getFirst(), window.getLast())));
            rightFor.values().forEach(everRight::addAll);
            sweep();
            Map<String, Integer> shown = data.shown();
            if (!preserving) {
                assertThat(everRight).as("what a reader sees").contains(shown);
                String lastDay = data.shownFiles().stream()
                        .map(file -> file.replaceFirst(".*pass=(\\d+).*", "$1"))
                        .findFirst()
                        .orElse("");
                assertThat(lastDay).isGreaterThanOrEqualTo(newest);
                newest = lastDay;
            }
        }
        jobs.values().forEach(job -> job.exits(0));
        going.keySet().forEach(runs::finish);
        IntStream.rangeClosed(1, DAYS)
                .filter(day -> day == DAYS || (preserving && !Files.exists(data.folder(day))))
                .forEach(this::deliver);
        assertThat(runs.finish(start(preserving ? 1 : 4, DAYS)).state()).isEqualTo(State.SUCCESS);
        assertThat(data.shown()).isEqualTo(data.fromScratch(preserving ? 1 : 4, DAYS));
        Ledger ledger = new OutputRoot(new LocalTree(Address.of(data.output.toString())))
                .ledger()
                .orElseThrow();
        assertThat(data.passFolders())
                .as("no folder is left behind")
                .hasSameSizeAs(ledger.outputs().stream()
                        .map(output -> output.folder().split("/")[1])
                        .distinct()
                        .toList());
    }

    private void act() {
        int day = 1 + random.nextInt(DAYS);
        switch (random.nextInt(12)) {
            case 0 -> deliver(day);
            case 5 -> deliver(1 + random.nextInt(3));
            case 1 -> {
                if (random.nextInt(3) == 0) {
                    data.remove(data.folder(day));
                } else if (!Files.exists(data.folder(day))) {
                    deliver(day);
                }
            }
            case 2, 3, 4 -> {
                if (going.size() < 3) {
                    start(1 + random.nextInt(4), DAYS - random.nextInt(2));
                }
            }
            default ->
                going.keySet().stream()
                        .skip(random.nextInt(1 + going.size()))
                        .findFirst()
                        .ifPresent(this::playJob);
        }
    }

    private void deliver(int day) {
        data.arrive(
                day,
                random.ints(20 + random.nextInt(20), 0, 6)
                        .mapToObj(member -> "m" + member + "\n")
                        .collect(Collectors.joining()));
    }

    private String start(int first, int last) {
        String id = runs.start(
                "mode",
                preserving ? "preserve" : "collapse",
                "startDate",
                day(first),
                "endDate",
                day(last),
                "failOnMissing",
                false,
                "reusePreviousOutput",
                true,
                "canSubtract",
                random.nextInt(4) > 0,
                "maxDaysToProcess",
                random.nextInt(3) == 0 ? 4 : 99,
                "retention",
                preserving ? 99 : 1 + random.nextInt(2));
        going.put(id, List.of(first, last));

        return id;
    }

    /** A job reads at one step and may end at a later one. */
    private void playJob(String id) {
        FakeController read = jobs.remove(id);
        if (read != null) {
            read.exits(random.nextInt(10) == 0 ? 1 : 0);
            return;
        }
        runs.waiting(runs.read(id)).map(FakeController::start).ifPresent(job -> {
            try {
                data.work(runs.planOf(id));
                jobs.put(id, job);
            } catch (RuntimeException gone) {
                job.exits(1);
            }
        });
    }

    private void sweep() {
        Gateway gateway =
                random.nextInt(3) == 0 ? world.newGateway(new World.Crash(1 + random.nextInt(8))) : world.gateway();
        Together.run(2, i -> {
            (i == 0 || going.size() < 2 ? gateway : world.gateway()).sweep();
            return i;
        });
        gateway.sweep();
        world.clock.advance(Duration.ofSeconds(1));
        for (String id : List.copyOf(going.keySet())) {
            Run run = runs.read(id);
            if (run.state().isFinal()) {
                if (run.state() == State.SUCCESS && !preserving) {
                    // Another run's retention may have removed it already.
                    Optional.of(Warehouse.local(run.output()).resolve("counts"))
                            .filter(Files::exists)
                            .ifPresent(file -> assertThat(rightFor.get(id))
                                    .as("the run's own result")
                                    .contains(Warehouse.counts(file)));
                }
                going.remove(id);
                jobs.remove(id);
            }
        }
    }
}
