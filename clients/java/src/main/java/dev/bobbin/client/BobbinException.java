package dev.bobbin.client;

import org.jspecify.annotations.Nullable;

/** A call that did not succeed. The message names the cause, and holds no secret. */
public class BobbinException extends RuntimeException {
    public BobbinException(String message) {
        super(message);
    }

    public BobbinException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
