package dev.bobbin.job;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a final job's callback has come. A try is stored before it is made, so that of racing gateways one makes it,
 * and a crash only delays it.
 *
 * @param nextAt null once it is delivered or given up
 * @param problem why the last try failed
 */
public record Delivery(
        int tries,
        @Nullable Instant nextAt,
        boolean delivered,
        @Nullable String problem) {
    static final Delivery UNTRIED = new Delivery(0, Instant.EPOCH, false, null);

    /** The pause doubles with each try, up to an hour. */
    Delivery begun(Timing timing, Instant now) {
        Duration pause = timing.callbackPause().multipliedBy(1L << Math.min(tries, 20));
        return new Delivery(tries + 1, now.plusMillis(Math.min(pause.toMillis(), 3_600_000)), false, problem);
    }

    Delivery ended(@Nullable String failure, Timing timing) {
        boolean last = failure == null || tries >= timing.callbackTries();
        return delivered ? this : new Delivery(tries, last ? null : nextAt, failure == null, failure);
    }
}
