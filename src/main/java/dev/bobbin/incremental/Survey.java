package dev.bobbin.incremental;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was listed.
 *
 * @param found the window's partitions, and those outside it that an output holds and a plan might subtract
 * @param outputs those that overlap the window, and whose files are as they were committed
 * @param doubts why others are left out
 */
public record Survey(DateRange window, List<Found> found, Ledger ledger, List<Output> outputs, List<String> doubts) {
    private static final int NAMES_IN_A_MESSAGE = 10;

    /** The file is its first with data, by its name under the input. */
    public record Found(
            Partition partition,
            boolean complete,
            long modified,
            @Nullable String firstFile) {}

    Set<Partition> complete() {
        return found.stream().filter(Found::complete).map(Found::partition).collect(Collectors.toSet());
    }

    /** What a result for the window is made from. */
    List<Partition> wanted() {
        return found.stream()
                .filter(Found::complete)
                .map(Found::partition)
                .filter(partition -> window.contains(partition.date()))
                .sorted(Partition.ORDER)
                .toList();
    }

    Map<LocalDate, List<Partition>> wantedByDay() {
        return wanted().stream().collect(Collectors.groupingBy(Partition::date, TreeMap::new, Collectors.toList()));
    }

    /** Names each partition of those days that is not there or not complete. */
    void requireWhole(Terms terms, Stream<LocalDate> days) {
        Map<LocalDate, List<Found>> byDay = found.stream()
                .collect(Collectors.groupingBy(one -> one.partition().date()));
        List<String> gaps = new ArrayList<>();
        days.forEach(day -> {
            for (int i = 0; i < terms.inputs().size(); i++) {
                int input = i;
                Optional<Found> there = byDay.getOrDefault(day, List.of()).stream()
                        .filter(one -> one.partition().input() == input)
                        .findFirst();
                Terms.Input source = terms.inputs().get(i);
                if (there.isEmpty()) {
                    gaps.add(day + " is missing from " + source.path());
                } else if (!there.get().complete()) {
                    gaps.add(day + " is incomplete: " + there.get().partition().path() + " has no " + source.marker()
                            + (source.quietPeriod() == null ? "" : ", and has not been quiet for long enough"));
                }
            }
        });
        if (!gaps.isEmpty()) {
            int shown = Math.min(gaps.size(), NAMES_IN_A_MESSAGE);
            throw Unplannable.forWantOfInput(
                    "In the window " + window + ", " + String.join("; ", gaps.subList(0, shown))
                            + (shown < gaps.size() ? "; and " + (gaps.size() - shown) + " more." : "."));
        }
    }

    /** A line for each day of the window, and for each other that is subtracted. Of a day's actions, the first counts. */
    List<Plan.Day> calendar(List<Map.Entry<Plan.Action, List<Partition>>> actions) {
        Map<LocalDate, Plan.Day> days = new TreeMap<>();
        for (Map.Entry<Plan.Action, List<Partition>> action : actions) {
            action.getValue().stream()
                    .collect(Collectors.groupingBy(Partition::date, Collectors.summingLong(Partition::bytes)))
                    .forEach((day, bytes) -> days.putIfAbsent(day, new Plan.Day(day, action.getKey(), bytes)));
        }
        found.stream()
                .map(one -> one.partition().date())
                .filter(window::contains)
                .forEach(day -> days.putIfAbsent(day, new Plan.Day(day, Plan.Action.INCOMPLETE, 0)));
        window.days().forEach(day -> days.putIfAbsent(day, new Plan.Day(day, Plan.Action.MISSING, 0)));
        return List.copyOf(days.values());
    }

    /** The days outside the window that are worth listing, once the window's own are. */
    public List<LocalDate> daysToSubtract(Terms terms) {
        List<Partition> wanted = wanted();
        return Partition.daysOf(outputs.stream()
                .filter(output -> CollapsingPlanner.mayPayToSubtract(terms, output, window, wanted))
                .flatMap(output -> output.holds().stream())
                .filter(held -> !window.contains(held.date()))
                .toList());
    }
}
