package dev.bobbin.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A relay to a port on loopback, whose connections share one rate on the way there. */
final class Uplink implements AutoCloseable {
    /** How much idle time may be made up for, as a router's buffer would. */
    private static final long SLACK_NANOS = 20_000_000;

    private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final AtomicLong freeAt = new AtomicLong(System.nanoTime());

    Uplink(String target, int megabits) throws IOException {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    Socket near = server.accept();
                    Socket far = new Socket(
                            InetAddress.getLoopbackAddress(), URI.create(target).getPort());
                    Thread.ofPlatform().daemon().start(() -> relay(near, far, 8000.0 / megabits));
                    Thread.ofPlatform().daemon().start(() -> relay(far, near, 0));
                }
            } catch (IOException closed) {
                // The measurement is over.
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void relay(Socket from, Socket to, double nanosPerByte) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[64 << 10];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                long cost = (long) (count * nanosPerByte);
                if (cost > 0) {
                    long now = System.nanoTime();
                    LockSupport.parkNanos(freeAt.updateAndGet(at -> Math.max(at, now - SLACK_NANOS) + cost) - now);
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException closed) {
            // By either end.
        }
    }
}
