package dev.bobbin.gateway;

import dev.bobbin.job.Job;
import dev.bobbin.job.JobSpec;
import dev.bobbin.job.Origin;
import dev.bobbin.job.State;
import dev.bobbin.job.Ticket;
import dev.bobbin.workflow.Command;
import dev.bobbin.workflow.Node;
import java.time.Duration;
import java.util.Map;

/** A workflow's job that has no record: it has not started yet, never will, or is an incremental run. */
final class PlannedJob {
    private final OpenWorkflow workflow;
    private final String name;
    private final WorkflowRunner runner;
    private final JobSpec spec;

    PlannedJob(OpenWorkflow workflow, String name, WorkflowRunner runner, Templates templates) {
        this.workflow = workflow;
        this.name = name;
        this.runner = runner;
        spec = templates.spec(node().template());
    }

    Job job() {
        return workflow.read(seen -> {
            Node node = seen.node(name);
            Origin origin = new Origin(
                    ticket(), seen.charter().user(), null, null, seen.charter().id(), spec, Map.of());
            return Job.planned(
                    origin,
                    node.state() == State.RUNNING && !node.template().incremental() ? State.READY : node.state(),
                    seen.message(node),
                    node.revision());
        });
    }

    Ticket ticket() {
        return WorkflowJobs.ticket(workflow.charter, node());
    }

    /** True if it has a record, or is about to. */
    boolean isStarted() {
        return node().startedAt() != null && !node().template().incremental();
    }

    void cancel() {
        runner.take(workflow, new Command.Kill(name));
    }

    void awaitChange(Duration limit) {
        long known = node().revision();
        runner.await(workflow, seen -> seen.node(name).revision() > known, limit);
    }

    private Node node() {
        return workflow.read(seen -> seen.node(name));
    }
}
