package dev.bobbin.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A job as its workflow has it. */
public final class WorkflowJob extends Tracked {
    WorkflowJob(JsonNode json) {
        super(json);
    }

    public List<String> dependsOn() {
        return list("dependsOn", JsonNode::asText);
    }

    public Optional<Instant> submittedAt() {
        return time("submittedAt");
    }

    /** The id of an incremental step's run, once it has started. */
    public Optional<String> run() {
        return optional("run");
    }

    /** Only from {@link Workflows#job}. */
    public Optional<String> mapReduceJobId() {
        return optional("mapReduceJobId");
    }

    /** Only from {@link Workflows#job}. */
    public Optional<Job> job() {
        return field("job").map(Job::new);
    }
}
