package dev.bobbin.api.v1;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.bobbin.api.Json;
import dev.bobbin.gateway.Runs;
import dev.bobbin.job.Job;
import dev.bobbin.workflow.Charter;
import dev.bobbin.workflow.Node;
import dev.bobbin.workflow.Standing;
import dev.bobbin.workflow.Summary;
import dev.bobbin.workflow.Workflow;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A workflow as callers see it. */
final class WorkflowViews {
    private WorkflowViews() {}

    static ObjectNode summary(Summary summary) {
        Charter charter = summary.charter();
        Standing standing = summary.standing();
        ObjectNode view = Json.object()
                .put("id", charter.id())
                .put("name", charter.terms().name())
                .put("user", charter.user())
                .put("state", standing.state().name())
                .put("message", summary.message())
                .put("open", standing.open())
                .put("suspended", standing.suspended())
                .put(
                        "allFinished",
                        summary.counts().entrySet().stream()
                                .allMatch(count -> count.getKey().isFinal() || count.getValue() == 0))
                .put("revision", summary.revision())
                .put("onFailure", WorkflowReader.text(charter.terms().onFailure()))
                .put("maxRunning", charter.terms().maxRunning())
                .put("timeout", JobViews.span(charter.terms().timeout()))
                .put("createdAt", JobViews.text(charter.createdAt()))
                .put("endedAt", JobViews.text(standing.endedAt()))
                .put("rerunOf", charter.rerunOf());
        charter.terms().params().forEach(view.putObject("params")::put);
        ObjectNode counts = view.putObject("counts");
        new TreeMap<>(summary.counts()).forEach((state, count) -> counts.put(state.name(), count));
        return view;
    }

    static ObjectNode full(Workflow workflow, Predicate<Node> shown) {
        ObjectNode view = summary(workflow.summary());
        ArrayNode jobs = view.putArray("jobs");
        // As text, which takes a fraction of a tree's memory.
        workflow.nodes().stream()
                .filter(shown)
                .forEach(node ->
                        jobs.addRawValue(new RawValue(job(workflow, node).toString())));
        return view;
    }

    static ObjectNode job(Workflow workflow, Node node) {
        ObjectNode view = Json.object()
                .put("name", node.name())
                .put("id", node.id().text())
                .put("state", node.state().name())
                .put("message", workflow.message(node))
                .put("submittedAt", JobViews.text(node.startedAt()))
                .put("run", node.template().incremental() && node.startedAt() != null ? Runs.idOf(node) : null);
        node.dependsOn().forEach(view.putArray("dependsOn")::add);
        return view;
    }

    /** That of the last MapReduce job that it started. */
    static @Nullable String mapReduceJobId(Job job) {
        return job.attempt().children().reversed().stream()
                .filter(child -> child.type().equals("MAPREDUCE"))
                .findFirst()
                .map(child -> child.id().replaceFirst("^application", "job"))
                .orElse(null);
    }
}
