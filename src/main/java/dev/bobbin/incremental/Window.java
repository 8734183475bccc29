package dev.bobbin.incremental;

import java.time.LocalDate;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The days that were asked for. The clock plays no part. */
public record Window(
        @Nullable LocalDate start,
        @Nullable LocalDate end,
        @Nullable Integer numDays,
        int daysAgo,
        @Nullable LocalDate asOf) {
    /** Each supplier is asked only if the window depends on it. */
    public DateRange resolve(Supplier<LocalDate> earliest, Supplier<LocalDate> latest) {
        LocalDate last = end != null
                ? end
                : start != null && numDays != null
                        ? start.plusDays(numDays - 1L)
                        : Objects.requireNonNullElseGet(asOf, latest).minusDays(daysAgo);
        LocalDate first = start != null ? start : numDays != null ? last.minusDays(numDays - 1L) : earliest.get();
        if (first.isAfter(last)) {
            String problem = "The window would start on " + first + ", after its end on " + last + ".";
            throw start != null && asOf != null ? Unplannable.because(problem) : Unplannable.forWantOfInput(problem);
        }
        return new DateRange(first, last);
    }
}
