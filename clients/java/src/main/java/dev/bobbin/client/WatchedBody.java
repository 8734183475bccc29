package dev.bobbin.client;

import java.io.IOException;
import java.net.http.HttpRequest.BodyPublisher;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A request's body that reports how much of it has gone out, and when it last moved. */
final class WatchedBody implements BodyPublisher {
    private final BodyPublisher body;
    private final LongConsumer progress;
    private volatile long movedAt = System.nanoTime();
    private volatile boolean abandoned;

    WatchedBody(BodyPublisher body, LongConsumer progress) {
        this.body = body;
        this.progress = progress;
    }

    Duration idle() {
        return Duration.ofNanos(System.nanoTime() - movedAt);
    }

    /** Before Java 16, cancelling the exchange's future does not stop it. */
    void abandon() {
        abandoned = true;
    }

    @Override
    public long contentLength() {
        return body.contentLength();
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> connection) {
        body.subscribe(new Flow.Subscriber<ByteBuffer>() {
            private Flow.@Nullable Subscription source;
            private long sent;

            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                source = subscription;
                connection.onSubscribe(subscription);
            }

            @Override
            public void onNext(ByteBuffer bytes) {
                if (abandoned) {
                    Objects.requireNonNull(source).cancel();
                    connection.onError(new IOException("abandoned"));
                    return;
                }
                movedAt = System.nanoTime();
                sent += bytes.remaining();
                progress.accept(sent);
                connection.onNext(bytes);
            }

            @Override
            public void onError(Throwable cause) {
                connection.onError(cause);
            }

            @Override
            public void onComplete() {
                connection.onComplete();
            }
        });
    }
}
