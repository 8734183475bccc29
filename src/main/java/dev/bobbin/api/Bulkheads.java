package dev.bobbin.api;

import dev.bobbin.gateway.Refusal;
import dev.bobbin.gateway.Refusal.Code;
import io.smallrye.faulttolerance.api.Guard;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.eclipse.microprofile.faulttolerance.exceptions.BulkheadException;
import org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException;

/** One bulkhead per operation, shared by every interface, so that trouble in one cannot starve the others. */
public record Bulkheads(Bulkhead submit, Bulkhead status, Bulkhead list) {

    /** Lets exactly so many calls in at once, refuses the rest, and interrupts a call that outlasts its timeout. */
    public static final class Bulkhead {
        private final String operation;
        private final Duration timeout;
        private final Guard guard;

        /** The operation is named as in Hive's message. A limit of 0 is no limit. */
        public Bulkhead(String operation, int limit, Duration timeout) {
            this.operation = operation;
            this.timeout = timeout;
            Guard.Builder builder = Guard.create()
                    .withDescription(operation)
                    .withTimeout()
                    .duration(timeout.toMillis(), ChronoUnit.MILLIS)
                    .done();
            guard = (limit > 0 ? builder.withBulkhead().limit(limit).done() : builder).build();
        }

        @SuppressWarnings("unchecked")
        public <T> T call(Supplier<T> work) {
            try {
                return (T) guard.get(work::get, Object.class);
            } catch (BulkheadException full) {
                throw new Refusal(
                        Code.BUSY,
                        "Too many concurrent " + operation
                                + " requests received. Please wait for some time before retrying.");
            } catch (TimeoutException late) {
                throw new Refusal(
                        Code.TIMEOUT,
                        "The " + operation + " request did not finish within " + timeout.toMillis()
                                + " ms, and its outcome is unknown. Repeat it; a submit needs the same Idempotency-Key.");
            }
        }
    }
}
