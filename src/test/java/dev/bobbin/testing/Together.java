package dev.bobbin.testing;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Starts many calls at the same moment. */
public final class Together {
    private Together() {}

    public static <T> List<T> run(int count, IntFunction<T> call) {
        Phaser start = new Phaser(count);
        List<CompletableFuture<T>> calls = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            return call.apply(i);
                        },
                        Thread.ofPlatform().daemon()::start))
                .toList();
        return calls.stream().map(CompletableFuture::join).toList();
    }
}
