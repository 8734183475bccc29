package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bobbin.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** Calls a gateway. Every call that the CLI makes is safe to repeat, so a lost or busy one is. */
final class GatewayClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(90);
    /** Long enough for a gateway to restart. One that never answered at all is given up sooner. */
    private static final Duration OUTAGE = Duration.ofMinutes(2);

    private static final Duration FIRST_CONTACT = Duration.ofSeconds(3);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final String token;
    private volatile boolean reached;

    GatewayClient(URI url, String token) {
        this.url = url.toString().replaceFirst("/+$", "");
        this.token = token;
    }

    interface Reader<T> {
        T read(HttpResponse<InputStream> response) throws IOException;
    }

    HttpRequest.Builder request(String path) {
        return untimed(path).timeout(REPLY_TIMEOUT);
    }

    /** For an upload, whose reply comes only after the last byte. */
    HttpRequest.Builder untimed(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).header("Authorization", "Bearer " + token);
    }

    HttpRequest.Builder post(String path, JsonNode body) {
        return request(path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(Json.bytes(body)));
    }

    JsonNode json(HttpRequest.Builder request) {
        return call(() -> request, GatewayClient::body);
    }

    static JsonNode body(HttpResponse<InputStream> response) throws IOException {
        return JSON.readTree(response.body());
    }

    /** The request is made afresh for each try, so that a download can go on where it broke off. */
    <T> T call(Supplier<HttpRequest.Builder> request, Reader<T> reader) {
        Instant start = Instant.now();
        try {
            while (true) {
                String trouble;
                try {
                    HttpResponse<InputStream> response = http.send(request.get().build(), BodyHandlers.ofInputStream());
                    reached = true;
                    try (InputStream body = response.body()) {
                        if (response.statusCode() < 300 || response.statusCode() == 304) {
                            return reader.read(response);
                        }
                        trouble = detail(response, body);
                    }
                    if (response.statusCode() < 502) {
                        throw new CliException(trouble);
                    }
                } catch (IOException e) {
                    trouble = "Cannot reach " + url + ": " + e;
                }
                if (Instant.now().isAfter(start.plus(reached ? OUTAGE : FIRST_CONTACT))) {
                    throw new CliException(trouble);
                }
                Thread.sleep(Duration.ofSeconds(1));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CliException("Interrupted");
        }
    }

    private String detail(HttpResponse<InputStream> response, InputStream body) throws IOException {
        boolean isProblem =
                response.headers().firstValue("Content-Type").orElse("").startsWith("application/problem+json");
        return isProblem ? JSON.readTree(body).path("detail").asText() : url + " answered " + response.statusCode();
    }
}
