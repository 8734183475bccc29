package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One HTTP request for a {@link Transport}. It must be safe to repeat. */
public final class Call {
    final String method;
    final Map<String, String> headers = new LinkedHashMap<>();
    final boolean isForGateway;
    private final StringBuilder target;

    BodyPublisher body = BodyPublishers.noBody();

    @Nullable
    LongConsumer progress;

    Duration held = Duration.ZERO;
    boolean isRepeated = true;

    @Nullable
    Key key;

    private @Nullable Long firstTry;
    private boolean mayHaveArrived;

    private Call(String method, String target, boolean isForGateway) {
        this.method = method;
        this.target = new StringBuilder(target);
        this.isForGateway = isForGateway;
    }

    /** To the gateway, with the credentials. Each segment of the path is escaped: {@code to("GET", "v1", "jobs", id)}. */
    public static Call to(String method, String... segments) {
        StringBuilder path = new StringBuilder();
        for (String segment : segments) {
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
                throw new IllegalArgumentException("\"" + segment + "\" is not an id or a name");
            }
            path.append('/').append(escape(segment));
        }
        return new Call(method, path.toString(), true);
    }

    /** To another host, such as storage. It gets no credentials, and no message shows the address's path or query. */
    public static Call outside(String method, URI address) {
        return new Call(method, address.toString(), false);
    }

    /** A null value adds nothing. */
    public Call query(String name, @Nullable Object value) {
        if (value != null) {
            target.append(target.indexOf("?") < 0 ? '?' : '&')
                    .append(name)
                    .append('=')
                    .append(escape(value.toString()));
        }
        return this;
    }

    public Call header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    public Call json(JsonNode json) {
        body = BodyPublishers.ofString(json.toString());
        return header("Content-Type", "application/json");
    }

    /**
     * A body that may take any time, as long as it moves.
     *
     * @param progress is told how many bytes this try has sent, so it starts again from 0 if the call is repeated
     */
    public Call upload(BodyPublisher bytes, LongConsumer progress) {
        this.body = bytes;
        this.progress = progress;
        return this;
    }

    /** The answer may take this much longer than the client's timeout. */
    public Call allow(Duration longer) {
        held = longer;
        return this;
    }

    /** For a call that has another way to go if it fails. */
    public Call once() {
        isRepeated = false;
        return this;
    }

    /** Asks the gateway to hold the request. */
    Call waitFor(Duration wait) {
        return wait.toMillis() <= 0 ? this : allow(wait).query("wait", wait.toMillis() + "ms");
    }

    /** Tells the gateway how far back an earlier try may lie, so that it does not retry what that try made. */
    void beginTry() {
        if (firstTry == null) {
            firstTry = System.nanoTime();
        }
        if (key != null && mayHaveArrived) {
            header("Bobbin-Tried-For", Long.toString(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - firstTry)));
        }
    }

    void outcomeUnknown() {
        mayHaveArrived = true;
    }

    String target() {
        return target.toString();
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
