package dev.bobbin.client;

import dev.bobbin.testing.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each request on loopback the next of the answers, byte for byte, and then closes the connection. */
final class ScriptedServer implements AutoCloseable {
    /** Ends an answer after which the connection stays open and silent, until the client closes it. */
    static final String STALL = "<stall>";

    final List<String> requests = new CopyOnWriteArrayList<>();
    final List<Instant> arrivals = new CopyOnWriteArrayList<>();
    final AtomicInteger hangUps = new AtomicInteger();

    private final ServerSocket listener =
            Unchecked.get(() -> new ServerSocket(0, 10, InetAddress.getLoopbackAddress()));

    ScriptedServer(String... answers) {
        Thread.startVirtualThread(() -> {
            for (String answer : answers) {
                try (Socket socket = listener.accept()) {
                    serve(socket, answer);
                } catch (IOException closed) {
                    return;
                }
            }
        });
    }

    static String answer(int status, String body, String... headers) {
        return head(status, body.length(), headers) + body.replace('\'', '"');
    }

    static String head(int status, int length, String... headers) {
        return "HTTP/1.1 " + status + " X\r\nConnection: close\r\nContent-Length: " + length + "\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    int port() {
        return listener.getLocalPort();
    }

    String url() {
        return "http://127.0.0.1:" + port();
    }

    Bobbin.Builder client() {
        return Bobbin.builder(url()).token("secret-token");
    }

    List<String> header(String name) {
        return requests.stream().map(request -> header(request, name, "")).toList();
    }

    private static String header(String request, String name, String absent) {
        Matcher found = Pattern.compile("(?im)^" + name + ": (.*)$").matcher(request);
        return found.find() ? found.group(1) : absent;
    }

    private void serve(Socket socket, String answer) throws IOException {
        InputStream in = socket.getInputStream();
        String head = "";
        for (int next; !head.endsWith("\r\n\r\n") && (next = in.read()) >= 0; ) {
            head += (char) next;
        }
        in.readNBytes(Integer.parseInt(header(head, "Content-Length", "0")));
        arrivals.add(Instant.now());
        requests.add(head);
        socket.getOutputStream().write(answer.replace(STALL, "").getBytes(StandardCharsets.UTF_8));
        if (answer.endsWith(STALL) && in.read() < 0) {
            hangUps.incrementAndGet();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
