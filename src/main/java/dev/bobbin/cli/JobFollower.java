package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.job.State;
import java.io.PrintStream;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;

/** Relays a job's output until it ends, and gives its exit code. Its own remarks go to stderr. */
final class JobFollower {
    private final GatewayClient gateway;
    private final Map<String, Long> relayed = new HashMap<>();
    private String etag = "";
    private String lastRemark = "";

    JobFollower(GatewayClient gateway) {
        this.gateway = gateway;
    }

    int follow(String path, JsonNode accepted) {
        for (JsonNode job = accepted; ; job = next(path, job)) {
            State state = State.valueOf(job.path("state").asText());
            if (state == State.RUNNING) {
                describe(job);
            }
            relayOutput(path, job);
            describe(job);
            if (state.isFinal()) {
                int exitCode = job.path("exitCode").asInt();
                return state == State.SUCCESS ? 0 : state == State.FAILED && exitCode != 0 ? exitCode : 1;
            }
        }
    }

    /** What has not been relayed yet. */
    void relayOutput(String path, JsonNode job) {
        for (JsonNode attempt : job.path("attempts")) {
            relay(path, attempt, "stdout", System.out);
            relay(path, attempt, "stderr", System.err);
        }
    }

    private JsonNode next(String path, JsonNode last) {
        HttpRequest.Builder request = etag.isEmpty()
                ? gateway.request(path)
                : gateway.request(path + "?wait=60s").header("If-None-Match", etag);
        return gateway.call(() -> request, response -> {
            JsonNode job = response.statusCode() == 304 ? last : GatewayClient.body(response);
            etag = response.headers().firstValue("ETag").orElse("");
            return job;
        });
    }

    private void relay(String path, JsonNode attempt, String stream, PrintStream out) {
        String log = path + "/logs/" + stream + "?attempt=" + attempt.path("attempt") + "&offset=";
        if (attempt.path(stream + "Bytes").asLong() > relayed.getOrDefault(log, 0L)) {
            gateway.call(() -> gateway.request(log + relayed.getOrDefault(log, 0L)), response -> {
                byte[] buffer = new byte[64 << 10];
                for (int count; (count = response.body().read(buffer)) >= 0; ) {
                    out.write(buffer, 0, count);
                    relayed.merge(log, (long) count, Long::sum);
                }
                out.flush();
                return log;
            });
        }
    }

    private void describe(JsonNode job) {
        String state = job.path("state").asText();
        // The end of stderr has just been shown in full.
        String message = job.path("message").asText().split("\nEnd of stderr:", 2)[0];
        String status = job.path("status").asText("");
        String detail = state.equals("RUNNING") && message.equals("Running.") ? status : message;
        remark(job.path("id").asText() + " " + state
                + (detail.isEmpty() || state.equals("SUCCESS") ? "" : ": " + detail));
    }

    private void remark(String remark) {
        if (!remark.equals(lastRemark)) {
            System.err.println("bobbin: " + remark);
            lastRemark = remark;
        }
    }
}
