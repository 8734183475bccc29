package dev.bobbin.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpMethod;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to the active one of the configured ResourceManagers. A standby's redirect is not followed: the next configured
 * address is tried, so that an attempt's key goes only where the operator said.
 */
public final class ResourceManager {
    private final HttpCalls http;
    private final List<String> urls;
    private volatile int active;

    public ResourceManager(HttpCalls http, List<String> urls) {
        this.http = http;
        this.urls = urls.stream().map(url -> StringUtils.stripEnd(url, "/")).toList();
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
                Reply reply = http.send(
                        method,
                        urls.get(candidate) + target,
                        "application/json",
                        body == null ? null : body.toString(),
                        Reply::new);
                if (!reply.isFromStandby()) {
                    active = candidate;
                    return reply;
                }
            } catch (ExecutionException | TimeoutException e) {
                failure = new ClusterException("The ResourceManager is out of reach, and will be tried again.", e);
            }
        }
        throw failure;
    }

    record Reply(int status, String text) {
        JsonNode json() {
            return HttpCalls.json(text);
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
