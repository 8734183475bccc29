package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** A workflow. One from a list has no jobs. */
public final class Workflow extends Tracked {
    Workflow(JsonNode json) {
        super(json);
    }

    public String user() {
        return text("user");
    }

    public long revision() {
        return number("revision");
    }

    /** No job is unfinished. An open workflow may still get more. */
    public boolean allFinished() {
        return flag("allFinished");
    }

    public boolean isOpen() {
        return flag("open");
    }

    public boolean isSuspended() {
        return flag("suspended");
    }

    public Optional<String> rerunOf() {
        return optional("rerunOf");
    }

    /** Of all its jobs, whichever of them are listed. */
    public int count(State state) {
        return json().path("counts").path(state.name()).asInt();
    }

    public List<WorkflowJob> jobs() {
        return list("jobs", WorkflowJob::new);
    }

    public WorkflowJob job(String name) {
        return jobs().stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("This answer lists no job named " + name));
    }
}
