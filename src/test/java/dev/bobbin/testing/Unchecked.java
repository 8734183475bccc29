package dev.bobbin.testing;

import java.util.concurrent.Callable;

/** For helpers that are called from lambdas. */
public final class Unchecked {
    private Unchecked() {}

    public static <T> T get(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
