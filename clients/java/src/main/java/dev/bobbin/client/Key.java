package dev.bobbin.client;

import java.util.UUID;

/** An idempotency key. However often a request is sent with it, it makes one job, workflow or run. */
public final class Key {
    private static final int LONGEST = 500;

    private final String value;
    private final boolean retryFailed;

    private Key(String value, boolean retryFailed) {
        this.value = value;
        this.retryFailed = retryFailed;
    }

    public static Key of(String value) {
        if (value.length() > LONGEST) {
            throw new IllegalArgumentException("An idempotency key has at most " + LONGEST + " characters");
        }
        return new Key(Transport.printable(value.strip(), "An idempotency key"), false);
    }

    public static Key random() {
        return of(UUID.randomUUID().toString());
    }

    /** If what the key stands for has failed or was cancelled, it is run again. This suits a scheduler's retries. */
    public Key retryFailed() {
        return new Key(value, true);
    }

    Call on(Call call) {
        call.key = this;
        return call.header("Idempotency-Key", value).query("retryFailed", retryFailed ? true : null);
    }

    @Override
    public String toString() {
        return value;
    }
}
