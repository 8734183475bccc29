package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, watches and steers workflows. */
public final class Workflows {
    private final Bobbin bobbin;
    private final Transport transport;

    Workflows(Bobbin bobbin) {
        this.bobbin = bobbin;
        this.transport = bobbin.transport();
    }

    /** Uploads those of its local files that the gateway lacks, and creates the workflow under a random key. */
    public Workflow submit(WorkflowSpec workflow) {
        return submit(workflow, Key.random());
    }

    public Workflow submit(WorkflowSpec workflow, Key key) {
        return workflow(creation(workflow, key));
    }

    public CompletableFuture<Workflow> submitAsync(WorkflowSpec workflow, Key key) {
        return bobbin.async(() -> submit(workflow, key));
    }

    /** Submits the workflow and waits until it is final. A failure is a result, not an exception. */
    public Workflow run(WorkflowSpec workflow) {
        return await(submit(workflow).id());
    }

    public CompletableFuture<Workflow> runAsync(WorkflowSpec workflow) {
        return bobbin.async(() -> run(workflow));
    }

    /** Uploads its files, and starts nothing. Gives the jobs' names, in layers that can run side by side. */
    public List<List<String>> check(WorkflowSpec workflow) {
        JsonNode answer = transport.json(call("POST").query("dryRun", true).json(bobbin.uploaded(workflow.json)));
        return Json.list(answer.path("order"), layer -> Json.list(layer, JsonNode::asText));
    }

    public Workflow get(String id) {
        return workflow(call("GET", id));
    }

    public Page<Workflow> list() {
        return Page.read(transport, () -> call("GET"), null, "workflows", Workflow::new);
    }

    /** Waits until the workflow is final. */
    public Workflow await(String id) {
        return await(id, LongPoll.FOR_EVER);
    }

    /** Gives the workflow when it is final, or as it is when the time is up. */
    public Workflow await(String id, Duration limit) {
        return LongPoll.untilFinal(limit, wait -> workflow(call("GET", id).waitFor(wait)));
    }

    public CompletableFuture<Workflow> awaitAsync(String id) {
        return bobbin.async(() -> await(id));
    }

    /** Waits, for at most 50 s, for any change after {@code last}. The result lists only the jobs that changed. */
    public Workflow awaitChange(Workflow last, Duration wait) {
        return workflow(call("GET", last.id()).query("since", last.revision()).waitFor(LongPoll.slice(wait)));
    }

    /** Starts no more jobs for now. Running jobs go on. */
    public Workflow suspend(String id) {
        return workflow(call("POST", id, "suspend"));
    }

    public Workflow resume(String id) {
        return workflow(call("POST", id, "resume"));
    }

    /** Lets running jobs finish, and cancels the rest. */
    public Workflow stop(String id) {
        return workflow(call("POST", id, "stop"));
    }

    public Workflow cancel(String id) {
        return workflow(call("POST", id, "cancel"));
    }

    /** An open workflow takes no more jobs, and so can become final. */
    public Workflow close(String id) {
        return workflow(call("POST", id, "close"));
    }

    /** Makes one new workflow from a failed or cancelled one, and keeps the successes. */
    public Workflow rerun(String id) {
        return workflow(call("POST", id, "rerun"));
    }

    /** Adds to an open workflow. The result lists only these jobs. */
    public Workflow addJobs(String id, Step... jobs) {
        return workflow(addition(id, jobs));
    }

    /** Uploads the files, and gives the call that is then to be sent. */
    Call creation(WorkflowSpec workflow, Key key) {
        return key.on(call("POST")).json(bobbin.uploaded(workflow.json));
    }

    /** As {@link #creation}. */
    Call addition(String id, Step... jobs) {
        ObjectNode request = Json.object();
        Arrays.stream(jobs).map(Step::member).forEach(request.putArray("jobs")::add);
        return call("POST", id, "jobs").json(bobbin.uploaded(request));
    }

    public WorkflowJob job(String id, String name) {
        return member(call("GET", id, "jobs", name));
    }

    /** Replaces the job of the same name, with its dependencies, unless it has started. */
    public WorkflowJob replaceJob(String id, Step job) {
        return member(call("PUT", id, "jobs", job.name()).json(bobbin.uploaded(job.member())));
    }

    public WorkflowJob addDependencies(String id, String name, String... dependsOn) {
        ObjectNode request = Json.object();
        request.set("dependsOn", Json.array(List.of(dependsOn)));
        return member(call("POST", id, "jobs", name, "dependencies").json(request));
    }

    /** The message stands unless the job then does not succeed. Null removes it. */
    public WorkflowJob setMessage(String id, String name, @Nullable String message) {
        return member(
                call("PUT", id, "jobs", name, "message").json(Json.object().put("message", message)));
    }

    public WorkflowJob cancelJob(String id, String name) {
        return member(call("POST", id, "jobs", name, "cancel"));
    }

    /** A running job is cancelled first. */
    public WorkflowJob failJob(String id, String name, String message) {
        return member(call("POST", id, "jobs", name, "fail").json(Json.object().put("message", message)));
    }

    Workflow workflow(Call call) {
        return transport.send(call, reply -> new Workflow(reply.json()));
    }

    private WorkflowJob member(Call call) {
        return new WorkflowJob(transport.json(call));
    }

    private static Call call(String method, String... path) {
        return Call.to(
                method,
                Stream.concat(Stream.of("v1", "workflows"), Stream.of(path)).toArray(String[]::new));
    }
}
