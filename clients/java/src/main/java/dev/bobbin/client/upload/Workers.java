package dev.bobbin.client.upload;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Work on a few threads, begun in order. The first failure, or an interrupt, stops all of it. */
final class Workers {
    private Workers() {}

    static <T, R> Map<T, R> map(Collection<T> items, int threads, Function<T, R> work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, task -> {
            Thread thread = new Thread(task, "bobbin-upload");
            thread.setDaemon(true);
            return thread;
        });
        try {
            CompletionService<Map.Entry<T, R>> finished = new ExecutorCompletionService<>(pool);
            items.forEach(item -> {
                var unused = finished.submit(() -> Map.entry(item, work.apply(item)));
            });
            Map<T, R> results = new HashMap<>();
            for (int i = 0; i < items.size(); i++) {
                Map.Entry<T, R> result = finished.take().get();
                results.put(result.getKey(), result.getValue());
            }
            return results;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException
                    ? (RuntimeException) e.getCause()
                    : new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
    }
}
