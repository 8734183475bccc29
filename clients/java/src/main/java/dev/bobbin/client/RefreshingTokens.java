package dev.bobbin.client;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

final class RefreshingTokens implements TokenSource {
    private final Supplier<Token> issuer;
    private String current = "";
    private Instant renewAt = Instant.MIN;

    RefreshingTokens(Supplier<Token> issuer) {
        this.issuer = issuer;
    }

    @Override
    public synchronized String token() {
        Instant now = Instant.now();
        if (!now.isBefore(renewAt)) {
            Token token = issuer.get();
            current = token.value;
            renewAt =
                    token.expiresAt.minus(Duration.between(now, token.expiresAt).dividedBy(10));
        }
        return current;
    }

    @Override
    public synchronized void refused(String token) {
        if (token.equals(current)) {
            renewAt = Instant.MIN;
        }
    }
}
