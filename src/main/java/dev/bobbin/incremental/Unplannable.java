package dev.bobbin.incremental;

/** No plan can be made. The message names the cause. */
public final class Unplannable extends RuntimeException {
    private final boolean wantsInput;

    private Unplannable(String message, boolean wantsInput) {
        super(message, null, false, false);
        this.wantsInput = wantsInput;
    }

    public static Unplannable because(String message) {
        return new Unplannable(message, false);
    }

    public static Unplannable forWantOfInput(String message) {
        return new Unplannable(message, true);
    }

    /** True if data that is still to come may mend it. */
    public boolean wantsInput() {
        return wantsInput;
    }
}
