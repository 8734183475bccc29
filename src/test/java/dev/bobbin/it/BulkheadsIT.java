package dev.bobbin.it;

import static dev.bobbin.testing.Api.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.storage.Listing;
import dev.bobbin.testing.Api;
import dev.bobbin.testing.Api.Reply;
import dev.bobbin.testing.FaultProxy;
import dev.bobbin.testing.LocalHadoop;
import dev.bobbin.testing.ProxiedDeployment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HIVE-15947: storage hangs, and requests pile up. */
@Tag("roomy")
class BulkheadsIT {
    private static final String SUBMIT = "templeton.job.submit.exec.max-procs";
    private static final String STATUS = "templeton.job.status.exec.max-procs";
    private static final String LIST = "templeton.list.job.exec.max-procs";
    private static final String RECORD_WRITES = "PUT .*/jobs/.*";

    @AutoClose
    final ProxiedDeployment deployment = new ProxiedDeployment();

    private final CountDownLatch release = new CountDownLatch(1);
    private final AtomicInteger held = new AtomicInteger();

    @BeforeEach
    void keepJobsReady() {
        deployment.yarn.set(call -> call.reply(503, "not now"));
    }

    @ParameterizedTest
    @CsvSource({
        SUBMIT + ", 3, job submission, POST, /v1/jobs, 201",
        SUBMIT + ", 1, job submission, POST, /v1/jobs, 201",
        STATUS + ", 2, job status, GET, /v1/jobs/job_1_0001, 404",
        LIST + ", 4, list job, GET, /v1/jobs, 200"
    })
    void exactlyTheLimitGetsIn(String setting, int limit, String operation, String method, String path, int status) {
        Api api = deployment.start(setting, Integer.toString(limit)).admin;
        Supplier<Reply> request = () -> api.send(method, path, method.equals("POST") ? shell("true") : "");
        hold(".*");
        List<CompletableFuture<Reply>> replies = atOnce(20, request);

        await().until(() -> replies.stream().filter(CompletableFuture::isDone).count() == 20 - limit);
        replies.stream()
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .forEach(reply -> {
                    assertThat(reply.problem(503, "busy"))
                            .isEqualTo("Too many concurrent " + operation
                                    + " requests received. Please wait for some time before retrying.");
                    assertThat(reply.header("Retry-After")).isEqualTo("1");
                });
        release.countDown();
        assertThat(replies).filteredOn(reply -> reply.join().status() == status).hasSize(limit);
        assertThat(Listing.of(LocalHadoop.container(deployment.records()), "index/all/"))
                .as("a refusal leaves nothing behind")
                .hasSize(status == 201 ? limit : 0);
        request.get().expect(status);
    }

    @Test
    void byDefaultThereIsNoLimit() {
        Api api = deployment.start().admin;
        hold(RECORD_WRITES);
        List<CompletableFuture<Reply>> replies = atOnce(60, () -> api.post("/v1/jobs", shell("true")));
        await().until(() -> held.get() >= 60);
        release.countDown();
        replies.forEach(reply -> reply.join().expect(201));
    }

    @Test
    void stuckSubmitsAndHeldPollsLeaveStatusAndCancelFree() {
        Api api = deployment.start(SUBMIT, "2", STATUS, "1").admin;
        String id = api.submit(shell("true"));
        CompletableFuture<Reply> poll =
                atOnce(1, () -> api.get("/v1/jobs/" + id + "?wait=60s")).getFirst();
        hold("PUT .*/index/all/.*");
        atOnce(2, () -> api.post("/v1/jobs", shell("true")));
        await().until(() -> held.get() == 2);

        api.post("/v1/jobs", shell("true")).problem(503, "busy");
        await().until(() -> api.get("/v1/jobs/" + id).status() == 200);
        assertThat(poll).isNotDone();
        api.cancel(id);
        assertThat(poll.join().field("state")).isEqualTo("CANCELLED");
    }

    @ParameterizedTest
    @CsvSource({"bobbin.timeout.submit, timeout", "bobbin.timeout.storage, storage_unavailable"})
    void aHungStoreCostsOneDeadlineAndThePermitComesBack(String setting, String code) {
        Api api = deployment.start(SUBMIT, "1", setting, "2s").admin.withKey("k");
        hold(RECORD_WRITES);
        assertThat(atOnce(1, () -> api.post("/v1/jobs", shell("true"))).getFirst())
                .succeedsWithin(Duration.ofSeconds(9))
                .satisfies(reply -> assertThat(reply.problem(503, code)).contains("2000 ms"));

        deployment.storage.set(FaultProxy.PASS);
        String id = api.submit(shell("true"));
        release.countDown();
        assertThat(api.get("/v1/jobs").json().path("jobs").findValuesAsText("id"))
                .containsExactly(id);
    }

    private void hold(String requests) {
        deployment.storage.on(requests, call -> {
            held.incrementAndGet();
            release.await();
            call.reply(call.forward());
        });
    }

    private static List<CompletableFuture<Reply>> atOnce(int count, Supplier<Reply> request) {
        return Stream.generate(() -> CompletableFuture.supplyAsync(request, Thread::startVirtualThread))
                .limit(count)
                .toList();
    }
}
