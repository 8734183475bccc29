package dev.bobbin.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that did not succeed. The message names the cause, and holds no secret. */
public class BobbinException extends RuntimeException {
    transient @Nullable Key key;

    public BobbinException(String message) {
        super(message);
    }

    public BobbinException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The key of the submit that failed. It may have taken effect, so submit with this key to make no second job. */
    public Optional<Key> idempotencyKey() {
        return Optional.ofNullable(key);
    }
}
