package dev.bobbin.location;

/** The gateway may not, or cannot, use a location for this user. */
public final class Denied extends RuntimeException {
    private final boolean forbidden;

    private Denied(String message, boolean forbidden) {
        super(message, null, false, false);
        this.forbidden = forbidden;
    }

    public static Denied forbidden(String message) {
        return new Denied(message, true);
    }

    public static Denied unsupported(String message) {
        return new Denied(message, false);
    }

    public boolean isForbidden() {
        return forbidden;
    }
}
