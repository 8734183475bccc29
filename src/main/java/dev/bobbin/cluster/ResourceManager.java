package dev.bobbin.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to the active one of the configured ResourceManagers. A standby's redirect is not followed: the next configured
 * address is tried, so that an attempt's key goes only where the operator said.
 */
public final class ResourceManager {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int CONNECTIONS = 64;

    private final HttpClient http;
    private final List<String> urls;
    private final Duration deadline;
    private volatile int active;

    public ResourceManager(Vertx vertx, List<String> urls, Duration deadline) {
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setKeepAliveTimeout(10), new PoolOptions().setHttp1MaxSize(CONNECTIONS));
        this.urls = urls.stream().map(url -> StringUtils.stripEnd(url, "/")).toList();
        this.deadline = deadline;
    }

    /** Any answer from an active ResourceManager is returned, whatever its status. */
    Reply call(HttpMethod method, String path, String user, @Nullable JsonNode body) {
        String target = "/ws/v1/cluster" + path + (path.contains("?") ? "&" : "?") + "user.name="
                + URLEncoder.encode(user, UTF_8);
        ClusterException failure = new ClusterException("No ResourceManager is active.");
        int first = active;
        for (int i = 0; i < urls.size(); i++) {
            int candidate = (first + i) % urls.size();
            try {
                Reply reply = send(method, urls.get(candidate) + target, body);
                if (!reply.isFromStandby()) {
                    active = candidate;
                    return reply;
                }
            } catch (ExecutionException | TimeoutException e) {
                failure = new ClusterException("The ResourceManager is out of reach, and will be tried again.", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ClusterException("The call to the ResourceManager was interrupted.", e);
            }
        }
        throw failure;
    }

    private Reply send(HttpMethod method, String url, @Nullable JsonNode body)
            throws ExecutionException, TimeoutException, InterruptedException {
        RequestOptions options = new RequestOptions()
                .setMethod(method)
                .setAbsoluteURI(url)
                .setConnectTimeout(deadline.toMillis())
                .setIdleTimeout(deadline.toMillis())
                .putHeader("Accept", "application/json")
                .putHeader("Content-Type", "application/json")
                .putHeader("X-XSRF-Header", "bobbin");
        Future<Reply> reply = http.request(options)
                .compose(request -> (body == null ? request.send() : request.send(body.toString()))
                        .compose(response ->
                                response.body().map(text -> new Reply(response.statusCode(), text.toString(UTF_8)))));
        return reply.toCompletionStage().toCompletableFuture().get(deadline.toMillis(), TimeUnit.MILLISECONDS);
    }

    record Reply(int status, String text) {
        /** Some errors are plain text. */
        JsonNode json() {
            try {
                return JSON.readTree(text);
            } catch (JsonProcessingException notJson) {
                return MissingNode.getInstance();
            }
        }

        String error() {
            return StringUtils.abbreviate(
                    json().at("/RemoteException/message").asText(text).strip(), 1000);
        }

        /** A 404 alone proves nothing: the ResourceManager also gives it for any IOException. */
        boolean isUnknownApplication() {
            return status == 404
                    && json().at("/RemoteException/exception").asText().equals("NotFoundException");
        }

        ClusterException unexpected() {
            return new ClusterException("The ResourceManager answered " + status + ": " + error());
        }

        private boolean isFromStandby() {
            return status == 307 || text.startsWith("There is no active RM");
        }
    }
}
