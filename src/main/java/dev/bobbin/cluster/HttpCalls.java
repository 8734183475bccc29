package dev.bobbin.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** HTTP or HTTPS to a cluster's services, with a deadline. No redirect is followed. */
public final class HttpCalls {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int CONNECTIONS = 64;

    private final HttpClient http;
    private final Duration deadline;
    private final Optional<Login> login;

    /** For HTTP Basic. It is sent only to addresses under the one given. */
    public static final class Login {
        private final String prefix;
        private final String header;

        public Login(String url, String user, String password) {
            this.prefix = url + "/";
            this.header = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        }
    }

    public HttpCalls(Vertx vertx, Duration deadline, Optional<Login> login) {
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setKeepAliveTimeout(10), new PoolOptions().setHttp1MaxSize(CONNECTIONS));
        this.deadline = deadline;
        this.login = login;
    }

    /** Some errors are plain text, or a proxy's HTML. */
    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    Duration deadline() {
        return deadline;
    }

    /** Makes the reply from the status and the body, whatever they are. */
    <R> R send(HttpMethod method, String url, String type, @Nullable String body, BiFunction<Integer, String, R> reply)
            throws ExecutionException, TimeoutException {
        Reply answer = send(method, url, type, body == null ? new byte[0] : body.getBytes(UTF_8));
        return reply.apply(answer.status, answer.body.toString(UTF_8));
    }

    public record Reply(int status, Buffer body) {}

    public Reply send(HttpMethod method, String url, String type, byte[] body)
            throws ExecutionException, TimeoutException {
        RequestOptions options = new RequestOptions()
                .setMethod(method)
                .setAbsoluteURI(url)
                .setConnectTimeout(deadline.toMillis())
                .setIdleTimeout(deadline.toMillis())
                .putHeader("Accept", "application/json")
                .putHeader("Content-Type", type)
                .putHeader("X-XSRF-Header", "bobbin");
        login.filter(given -> url.startsWith(given.prefix))
                .ifPresent(given -> options.putHeader("Authorization", given.header));
        try {
            return http.request(options)
                    .compose(request -> (body.length == 0 ? request.send() : request.send(Buffer.buffer(body)))
                            .compose(response -> response.body().map(bytes -> new Reply(response.statusCode(), bytes))))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("The call to the cluster was interrupted.", e);
        }
    }
}
