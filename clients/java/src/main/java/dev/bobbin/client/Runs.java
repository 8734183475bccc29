package dev.bobbin.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Plans, starts and watches incremental runs. */
public final class Runs {
    private static final String RUNS = "incremental-runs";

    private final Bobbin bobbin;
    private final Transport transport;

    Runs(Bobbin bobbin) {
        this.bobbin = bobbin;
        this.transport = bobbin.transport();
    }

    /** A dry run. It needs no job. A job's files are uploaded, since they decide which earlier output can be reused. */
    public Plan plan(RunSpec run) {
        ObjectNode request = run.json.deepCopy();
        request.remove("dependsOn");
        return new Plan(transport.json(Call.to("POST", "v1", "plans").json(bobbin.uploaded(request))));
    }

    public CompletableFuture<Plan> planAsync(RunSpec run) {
        return bobbin.async(() -> plan(run));
    }

    /** Uploads those of its local files that the gateway lacks, and starts the run under a random key. */
    public Run submit(RunSpec run) {
        return submit(run, Key.random());
    }

    public Run submit(RunSpec run, Key key) {
        return send(key.on(Call.to("POST", "v1", RUNS)).json(bobbin.uploaded(run.json)));
    }

    public CompletableFuture<Run> submitAsync(RunSpec run, Key key) {
        return bobbin.async(() -> submit(run, key));
    }

    /** Starts the run and waits until it is final. A failure is a result, not an exception. */
    public Run run(RunSpec run) {
        return await(submit(run).id());
    }

    public CompletableFuture<Run> runAsync(RunSpec run) {
        return bobbin.async(() -> run(run));
    }

    public Run get(String id) {
        return send(read(id));
    }

    public Page<Run> list() {
        return Page.read(transport, () -> Call.to("GET", "v1", RUNS), null, "runs", Run::new);
    }

    /** Throws {@link ApiException.NotFound} until the run has made its first. */
    public Plan latestPlan(String id) {
        return new Plan(transport.json(Call.to("GET", "v1", RUNS, id, "plan")));
    }

    /** Waits until the run is final. */
    public Run await(String id) {
        return await(id, LongPoll.FOR_EVER);
    }

    /** Gives the run when it is final, or as it is when the time is up. */
    public Run await(String id, Duration limit) {
        return LongPoll.untilFinal(limit, wait -> send(read(id).waitFor(wait)));
    }

    public CompletableFuture<Run> awaitAsync(String id) {
        return bobbin.async(() -> await(id));
    }

    /** Waits, for at most 50 s, for any change after {@code last}. */
    public Run awaitChange(Run last, Duration wait) {
        return send(read(last.id()).query("since", last.revision()).waitFor(LongPoll.slice(wait)));
    }

    public Run cancel(String id) {
        return send(Call.to("POST", "v1", RUNS, id, "cancel"));
    }

    private Run send(Call call) {
        return transport.send(call, reply -> new Run(reply.json()));
    }

    private static Call read(String id) {
        return Call.to("GET", "v1", RUNS, id);
    }
}
