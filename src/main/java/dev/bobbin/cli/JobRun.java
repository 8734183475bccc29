package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Json;
import java.io.FileNotFoundException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Uploads what is missing, submits a job or a workflow, follows it, and cancels it on an interrupt. */
final class JobRun {
    private static final long CANCEL_PATIENCE_SECONDS = 20;

    private static final int HASHES_PER_QUESTION = 1000;

    private final JobFile file;
    private final String key;
    private final boolean retryFailed;

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Runnable cancel;
    private volatile boolean interrupted;
    private volatile boolean submitting;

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
            String collection = file.isWorkflow() ? "/v1/workflows" : "/v1/jobs";
            JsonNode job = gateway.json(gateway.post(collection + "?retryFailed=" + retryFailed, file.request())
                    .header("Idempotency-Key", key));
            String path = collection + "/" + job.path("id").asText();
            Runnable cancelJob = () -> gateway.json(gateway.post(path + "/cancel", Json.object()));
            cancel = cancelJob;
            if (interrupted) {
                cancelJob.run();
            }
            return file.isWorkflow()
                    ? new WorkflowFollower(gateway).follow(path, job)
                    : new JobFollower(gateway).follow(path, job);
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
        List<String> hashes = List.copyOf(file.localFiles().keySet());
        for (int from = 0; from < hashes.size(); from += HASHES_PER_QUESTION) {
            upload(gateway, hashes.subList(from, Math.min(hashes.size(), from + HASHES_PER_QUESTION)));
        }
    }

    private void upload(GatewayClient gateway, List<String> hashes) {
        ObjectNode question = Json.object();
        hashes.forEach(question.putArray("sha256")::add);
        for (JsonNode hash :
                gateway.json(gateway.post("/v1/resources/missing", question)).path("missing")) {
            Path local = Objects.requireNonNull(file.localFiles().get(hash.asText()));
            System.err.println("bobbin: uploading " + local.getFileName());
            try {
                gateway.json(gateway.untimed("/v1/resources/" + hash.asText()).PUT(BodyPublishers.ofFile(local)));
            } catch (FileNotFoundException e) {
                throw new CliException("Cannot read " + local);
            }
        }
    }
}
