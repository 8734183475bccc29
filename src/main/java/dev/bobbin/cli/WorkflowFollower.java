package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Json;
import dev.bobbin.job.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Tells on stderr of each change in a workflow's jobs, and of their progress. A job's output is relayed whole when it ends,
 * so that those of jobs that run side by side do not mix.
 */
final class WorkflowFollower {
    private static final int MOST_WITH_PROGRESS = 50;

    private final GatewayClient gateway;
    private final Map<String, String> running = new LinkedHashMap<>();
    private final Map<String, String> said = new HashMap<>();
    private final Set<String> ended = new HashSet<>();
    private int total;

    WorkflowFollower(GatewayClient gateway) {
        this.gateway = gateway;
    }

    int follow(String path, JsonNode accepted) {
        System.err.println("bobbin: " + accepted.path("id").asText());
        for (JsonNode workflow = accepted;
                ;
                workflow = gateway.json(gateway.request(path + "?wait=1s&since=" + workflow.path("revision")))) {
            total = workflow.path("counts")
                    .valueStream()
                    .mapToInt(JsonNode::asInt)
                    .sum();
            JsonNode changed = workflow.path("jobs");
            changed.valueStream().filter(job -> state(job).isFinal()).forEach(this::end);
            changed.valueStream()
                    .filter(job -> state(job) == State.RUNNING)
                    .forEach(job -> running.put(
                            job.path("id").asText(), job.path("name").asText()));
            if (state(workflow).isFinal()) {
                System.err.println("bobbin: " + workflow.path("id").asText() + " " + state(workflow)
                        + (state(workflow) == State.SUCCESS
                                ? ""
                                : ": " + workflow.path("message").asText()));
                return state(workflow) == State.SUCCESS ? 0 : 1;
            }
            showProgress();
        }
    }

    private void end(JsonNode job) {
        String id = job.path("id").asText();
        running.remove(id);
        if (!ended.add(job.path("name").asText())) {
            return;
        }
        if (job.hasNonNull("submittedAt")) {
            new JobFollower(gateway).relayOutput("/v1/jobs/" + id, gateway.json(gateway.request("/v1/jobs/" + id)));
        }
        String message = job.path("message").asText();
        say(job.path("name").asText(), state(job) + (message.equals("Succeeded.") ? "" : ": " + message));
    }

    private void showProgress() {
        if (running.isEmpty()) {
            return;
        }
        ObjectNode question = Json.object();
        running.keySet().stream().limit(MOST_WITH_PROGRESS).forEach(question.putArray("ids")::add);
        for (JsonNode job :
                gateway.json(gateway.post("/v1/jobs/status", question)).path("jobs")) {
            if (state(job) == State.RUNNING) {
                String percent = job.hasNonNull("progress")
                        ? " " + Math.round(100 * job.path("progress").asDouble()) + "%"
                        : "";
                say(
                        job.path("name").asText(),
                        "RUNNING" + percent
                                + (job.hasNonNull("status")
                                        ? ": " + job.path("status").asText()
                                        : ""));
            } else if (!state(job).isFinal()) {
                say(
                        job.path("name").asText(),
                        state(job) + ": "
                                + job.path("message")
                                        .asText()
                                        .lines()
                                        .findFirst()
                                        .orElse(""));
            }
        }
    }

    private void say(String name, String news) {
        if (!news.equals(said.put(name, news))) {
            System.err.println("bobbin: [" + ended.size() + "/" + total + "] " + name + " " + news);
        }
    }

    private static State state(JsonNode of) {
        return State.valueOf(of.path("state").asText());
    }
}
