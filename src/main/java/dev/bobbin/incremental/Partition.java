package dev.bobbin.incremental;

import java.time.LocalDate;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One day of one input. Two are equal only if nothing in it has changed.
 *
 * @param input its place among the inputs
 */
public record Partition(LocalDate date, int input, String path, long bytes, String fingerprint) {
    static final Comparator<Partition> ORDER =
            Comparator.comparing(Partition::date).thenComparingInt(Partition::input);

    static long bytesOf(Collection<Partition> partitions) {
        return partitions.stream().mapToLong(Partition::bytes).sum();
    }

    public static List<LocalDate> daysOf(Collection<Partition> partitions) {
        return partitions.stream().map(Partition::date).distinct().sorted().toList();
    }
}
