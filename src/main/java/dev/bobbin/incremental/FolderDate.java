package dev.bobbin.incremental;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The days that a folder's place stands for: a year, a month or one day. */
public record FolderDate(DateRange days) {
    private static final String KEY = "(?:[A-Za-z]\\w*=)?";
    private static final Pattern DAY = Pattern.compile(KEY + "(\\d{4})(?:-(\\d\\d?)-(\\d\\d?)|(\\d\\d)(\\d\\d))");
    private static final Pattern YEAR = Pattern.compile(KEY + "(\\d{4})");
    private static final Pattern PART = Pattern.compile(KEY + "(\\d\\d?)");

    /** For a folder directly under an input. Empty unless its name is a year or a day that exists. */
    public static Optional<FolderDate> of(String name) {
        Matcher year = YEAR.matcher(name);
        if (year.matches()) {
            return date(year.group(1), "1", "1").map(first -> spanning(first, first.plusYears(1)));
        }
        Matcher day = DAY.matcher(name);
        if (!day.matches()) {
            return Optional.empty();
        }
        int month = day.group(2) != null ? 2 : 4;
        return date(day.group(1), day.group(month), day.group(month + 1))
                .map(first -> spanning(first, first.plusDays(1)));
    }

    /** A month of this year, or a day of this month. */
    public Optional<FolderDate> child(String name) {
        Matcher part = PART.matcher(name);
        if (!part.matches()) {
            return Optional.empty();
        }
        String year = Integer.toString(days.first().getYear());
        return days.length() > 31
                ? date(year, part.group(1), "1").map(first -> spanning(first, first.plusMonths(1)))
                : date(year, Integer.toString(days.first().getMonthValue()), part.group(1))
                        .map(first -> spanning(first, first.plusDays(1)));
    }

    public boolean isDay() {
        return days.length() == 1;
    }

    /** Empty if there is no such day. Nothing rolls over. */
    public static Optional<LocalDate> date(String year, String month, String day) {
        try {
            return Optional.of(LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day)));
        } catch (DateTimeException impossible) {
            return Optional.empty();
        }
    }

    private static FolderDate spanning(LocalDate first, LocalDate next) {
        return new FolderDate(new DateRange(first, next.minusDays(1)));
    }
}
