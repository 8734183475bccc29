package dev.bobbin.client;

import java.time.Instant;
import java.util.function.Supplier;

/** Gives the bearer token. It is asked before every request, from any thread. */
@FunctionalInterface
public interface TokenSource {
    String token();

    /** The gateway has refused this token. If {@link #token} then gives another, the request is sent once more. */
    default void refused(String token) {}

    /** Keeps each token for nine tenths of its life, or until the gateway refuses it. */
    static TokenSource refreshing(Supplier<Token> issuer) {
        return new RefreshingTokens(issuer);
    }

    /** A token, and the end of its life. */
    final class Token {
        final String value;
        final Instant expiresAt;

        public Token(String value, Instant expiresAt) {
            this.value = value;
            this.expiresAt = expiresAt;
        }
    }
}
