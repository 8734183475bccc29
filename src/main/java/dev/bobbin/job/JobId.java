package dev.bobbin.job;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** {@code job_<epoch seconds>_<20 random bits>}: the shape that WebHCat's clients parse. */
public record JobId(String text) {
    private static final Pattern SHAPE = Pattern.compile("job_\\d{1,12}_\\d{4,7}");

    public static JobId draw(Instant now, RandomGenerator random) {
        return new JobId(String.format(Locale.ROOT, "job_%d_%04d", now.getEpochSecond(), random.nextInt(1 << 20)));
    }

    public String seconds() {
        return text.substring("job_".length(), text.lastIndexOf('_'));
    }

    public static Optional<JobId> parse(String text) {
        return SHAPE.matcher(text).matches() ? Optional.of(new JobId(text)) : Optional.empty();
    }

    @Override
    public String toString() {
        return text;
    }
}
