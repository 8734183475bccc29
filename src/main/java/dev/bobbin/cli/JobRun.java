package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Json;
import dev.bobbin.job.State;
import java.io.FileNotFoundException;
import java.io.PrintStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Uploads what is missing, submits, and relays the job's output until it ends. Its own remarks go to stderr. */
final class JobRun {
    private static final long CANCEL_PATIENCE_SECONDS = 20;

    private final JobFile file;
    private final String key;
    private final boolean retryFailed;
    private final Map<String, Long> relayed = new HashMap<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Runnable cancel;
    private volatile boolean interrupted;
    private volatile boolean submitting;
    private String etag = "";
    private String lastRemark = "";

    JobRun(JobFile file, String key, boolean retryFailed) {
        this.file = file;
        this.key = key;
        this.retryFailed = retryFailed;
    }

    int on(GatewayClient gateway) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
        try {
            upload(gateway);
            submitting = true;
            JsonNode job = gateway.json(gateway.post("/v1/jobs?retryFailed=" + retryFailed, file.request())
                    .header("Idempotency-Key", key));
            String path = "/v1/jobs/" + job.path("id").asText();
            Runnable cancelJob = () -> gateway.json(gateway.post(path + "/cancel", Json.object()));
            cancel = cancelJob;
            if (interrupted) {
                cancelJob.run();
            }
            return follow(gateway, path, job);
        } finally {
            ended.countDown();
        }
    }

    /** Cancels the job and waits a while for the confirmation. Does nothing once the job has ended. */
    void interrupt() {
        if (!submitting || ended.getCount() == 0) {
            return;
        }
        interrupted = true;
        Runnable cancelJob = cancel;
        if (cancelJob != null) {
            Thread.startVirtualThread(cancelJob);
        }
        try {
            if (!ended.await(CANCEL_PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("bobbin: the cancel is not confirmed, and the job may still run");
                ended.countDown();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void upload(GatewayClient gateway) {
        if (file.localFiles().isEmpty()) {
            return;
        }
        ObjectNode question = Json.object();
        file.localFiles().keySet().forEach(question.putArray("sha256")::add);
        for (JsonNode hash :
                gateway.json(gateway.post("/v1/resources/missing", question)).path("missing")) {
            Path local = Objects.requireNonNull(file.localFiles().get(hash.asText()));
            remark("uploading " + local.getFileName());
            try {
                gateway.json(gateway.untimed("/v1/resources/" + hash.asText()).PUT(BodyPublishers.ofFile(local)));
            } catch (FileNotFoundException e) {
                throw new CliException("Cannot read " + local);
            }
        }
    }

    private int follow(GatewayClient gateway, String path, JsonNode accepted) {
        for (JsonNode job = accepted; ; job = next(gateway, path, job)) {
            State state = State.valueOf(job.path("state").asText());
            if (state == State.RUNNING) {
                describe(job);
            }
            for (JsonNode attempt : job.path("attempts")) {
                relay(gateway, path, attempt, "stdout", System.out);
                relay(gateway, path, attempt, "stderr", System.err);
            }
            describe(job);
            if (state.isFinal()) {
                int exitCode = job.path("exitCode").asInt();
                return state == State.SUCCESS ? 0 : state == State.FAILED && exitCode != 0 ? exitCode : 1;
            }
        }
    }

    private JsonNode next(GatewayClient gateway, String path, JsonNode last) {
        HttpRequest.Builder request = etag.isEmpty()
                ? gateway.request(path)
                : gateway.request(path + "?wait=60s").header("If-None-Match", etag);
        return gateway.call(() -> request, response -> {
            JsonNode job = response.statusCode() == 304 ? last : GatewayClient.body(response);
            etag = response.headers().firstValue("ETag").orElse("");
            return job;
        });
    }

    private void relay(GatewayClient gateway, String path, JsonNode attempt, String stream, PrintStream out) {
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
