package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Submits, watches and ends jobs. */
public final class Jobs {
    private static final int IDS_PER_CALL = 1000;

    private final Bobbin bobbin;
    private final Transport transport;

    Jobs(Bobbin bobbin) {
        this.bobbin = bobbin;
        this.transport = bobbin.transport();
    }

    /** Uploads those of its local files that the gateway lacks, and submits the job under a random key. */
    public Job submit(JobSpec job) {
        return submit(job, Key.random());
    }

    public Job submit(JobSpec job, Key key) {
        return transport.send(key.on(Call.to("POST", "v1", "jobs")).json(bobbin.uploaded(job.json)), Job::read);
    }

    public CompletableFuture<Job> submitAsync(JobSpec job, Key key) {
        return bobbin.async(() -> submit(job, key));
    }

    /** Submits the job and waits until it is final. A failure is a result, not an exception. */
    public Job run(JobSpec job) {
        return await(submit(job).id());
    }

    public CompletableFuture<Job> runAsync(JobSpec job) {
        return bobbin.async(() -> run(job));
    }

    public Job get(String id) {
        return transport.send(read(id), Job::read);
    }

    /** Summaries, in the order given. An id that is not found is left out. */
    public List<Job> getAll(List<String> ids) {
        List<Job> jobs = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += IDS_PER_CALL) {
            ObjectNode question = Json.object();
            question.set("ids", Json.array(ids.subList(from, Math.min(ids.size(), from + IDS_PER_CALL))));
            JsonNode answer =
                    transport.json(Call.to("POST", "v1", "jobs", "status").json(question));
            jobs.addAll(Json.list(answer.path("jobs"), Job::new));
        }
        return jobs;
    }

    public Page<Job> list(JobFilter filter) {
        return Page.read(transport, () -> filter.on(Call.to("GET", "v1", "jobs")), null, "jobs", Job::new);
    }

    /** Waits until the job is final. */
    public Job await(String id) {
        return await(id, LongPoll.FOR_EVER);
    }

    /** Gives the job when it is final, or as it is when the time is up. */
    public Job await(String id, Duration limit) {
        return LongPoll.untilFinal(limit, wait -> transport.send(read(id).waitFor(wait), Job::read));
    }

    public CompletableFuture<Job> awaitAsync(String id) {
        return bobbin.async(() -> await(id));
    }

    /** Gives the job once it differs from {@code last}, or else {@code last} itself after the wait, of at most 50 s. */
    public Job awaitChange(Job last, Duration wait) {
        if (last.etag == null) {
            return get(last.id());
        }
        return transport.send(
                read(last.id()).header("If-None-Match", last.etag).waitFor(LongPoll.slice(wait)),
                reply -> reply.status() == 304 ? last : Job.read(reply));
    }

    /** Asks for the job's end, and does not wait for it. A final job is returned as it is. */
    public Job cancel(String id) {
        return transport.send(Call.to("POST", "v1", "jobs", id, "cancel"), Job::read);
    }

    /** Makes one new job from a failed or cancelled one, however often it is called. */
    public Job retry(String id) {
        return transport.send(Call.to("POST", "v1", "jobs", id, "retry"), Job::read);
    }

    public Log stdout(String id) {
        return new Log(bobbin, id, "stdout");
    }

    public Log stderr(String id) {
        return new Log(bobbin, id, "stderr");
    }

    private static Call read(String id) {
        return Call.to("GET", "v1", "jobs", id);
    }
}
