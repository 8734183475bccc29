package dev.bobbin.client;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;

final class LongPoll {
    /** Below the idle limits of common proxies. */
    static final Duration SLICE = Duration.ofSeconds(50);

    static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    private LongPoll() {}

    /** Reads, with a wait, until the result is final or the time is up. */
    static <T extends Tracked> T untilFinal(Duration limit, Function<Duration, T> read) {
        long start = System.nanoTime();
        for (Duration left = limit; ; ) {
            T latest = read.apply(slice(left));
            left = limit.minusNanos(System.nanoTime() - start);
            if (latest.isFinal() || left.compareTo(Duration.ofMillis(1)) < 0) {
                return latest;
            }
        }
    }

    static Duration slice(Duration wait) {
        return wait.compareTo(SLICE) < 0 ? wait : SLICE;
    }
}
