package dev.bobbin.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Samples by name, printed as a Markdown table. */
final class Figures {
    private final Map<String, List<Double>> samples = new LinkedHashMap<>();

    /** The names given here fix the order of their rows. */
    Figures(String... names) {
        for (String name : names) {
            samples.put(name, new ArrayList<>());
        }
    }

    void add(String name, double value) {
        samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }

    void time(String name, Runnable work) {
        long start = System.nanoTime();
        work.run();
        add(name, (System.nanoTime() - start) / 1e6);
    }

    /** After a round that only warms up. */
    void discard() {
        samples.values().forEach(List::clear);
    }

    double median(String name) {
        List<Double> sorted = samples.get(name).stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    void print(String title) {
        System.out.printf("%n| %s | Median | Least | Most | Runs |%n|---|--:|--:|--:|--:|%n", title);
        samples.forEach((name, values) -> {
            var range = values.stream().mapToDouble(value -> value).summaryStatistics();
            System.out.printf(
                    "| %s | %s | %s | %s | %d |%n",
                    name, round(median(name)), round(range.getMin()), round(range.getMax()), values.size());
        });
    }

    private static String round(double value) {
        return String.format(Locale.ROOT, value < 100 && value != Math.rint(value) ? "%.1f" : "%,.0f", value);
    }
}
