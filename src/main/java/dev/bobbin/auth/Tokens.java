package dev.bobbin.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.gateway.Caller;
import dev.bobbin.protocol.Sha256;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Who a token belongs to. Only hashes are kept and compared, so timing tells nothing about a token. */
public final class Tokens {
    public static final Caller ADMIN = new Caller("admin", true);

    private final Map<String, Caller> callersByHash = new HashMap<>();

    public void add(Caller caller, String tokenHash) {
        if (!Caller.USER_NAME.matcher(caller.user()).matches()) {
            throw new IllegalArgumentException("User '" + caller.user()
                    + "': a name is up to 64 letters, digits and ._@-, and starts and ends with a letter or digit");
        }
        if (!tokenHash.matches("\\p{XDigit}{64}") || tokenHash.equalsIgnoreCase(Sha256.of(""))) {
            throw new IllegalArgumentException(
                    "User '" + caller.user() + "': token-sha256 must be the 64 hex digits of a token's SHA-256");
        }
        Caller other = callersByHash.put(tokenHash.toLowerCase(Locale.ROOT), caller);
        if (other != null) {
            throw new IllegalArgumentException(
                    "Users '" + other.user() + "' and '" + caller.user() + "' share a token");
        }
    }

    /** From an Authorization header: a Bearer token, or Basic with the token as its user's password. */
    public Optional<Caller> authenticate(String header) {
        String[] schemeAndValue = header.strip().split(" +", 2);
        if (schemeAndValue.length < 2) {
            return Optional.empty();
        }
        return switch (schemeAndValue[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> owner(schemeAndValue[1]);
            case "basic" -> basic(schemeAndValue[1]);
            default -> Optional.empty();
        };
    }

    private Optional<Caller> basic(String base64) {
        try {
            String[] pair = new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2);
            return pair.length < 2
                    ? Optional.empty()
                    : owner(pair[1]).filter(caller -> caller.user().equals(pair[0]));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    private Optional<Caller> owner(String token) {
        return Optional.ofNullable(callersByHash.get(Sha256.of(token)));
    }
}
