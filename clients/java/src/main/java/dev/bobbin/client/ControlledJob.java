package dev.bobbin.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The counterpart of Hadoop's class of this name: a job, its prerequisites, and its state in a {@link JobControl}. */
public final class ControlledJob {
    /** Hadoop's states. A cancelled job is FAILED, as a killed one is there. */
    public enum State {
        SUCCESS,
        WAITING,
        RUNNING,
        READY,
        FAILED,
        DEPENDENT_FAILED
    }

    private static final int MESSAGE_BYTES = 500;

    private final List<ControlledJob> prerequisites = new CopyOnWriteArrayList<>();
    private volatile JobSpec job;
    private volatile String name;
    private volatile String id = "unassigned";
    private volatile State state = State.WAITING;
    private volatile String message = "just initialized";
    private volatile @Nullable String note;
    private volatile @Nullable JobControl control;
    /** Its name in the workflow, once the gateway has it. */
    volatile @Nullable String step;

    private volatile @Nullable String bobbinId;

    public ControlledJob(JobSpec job) {
        this(job, null);
    }

    public ControlledJob(JobSpec job, @Nullable List<ControlledJob> dependingJobs) {
        this.job = job;
        this.name = job.name();
        if (dependingJobs != null) {
            prerequisites.addAll(dependingJobs);
        }
    }

    public String getJobName() {
        return name;
    }

    /** The gateway keeps the name that the job had when it got it. */
    public void setJobName(String jobName) {
        name = jobName;
    }

    /** The group's name and a number, as in Hadoop. */
    public String getJobID() {
        return id;
    }

    /** The id for {@link Jobs}, by which to read its logs. Null until the gateway has the job. */
    public @Nullable String getBobbinJobId() {
        return bobbinId;
    }

    /** Asks the gateway. Null until the job has started a MapReduce job. */
    public @Nullable String getMapredJobId() {
        JobControl owner = control;
        return owner == null
                ? null
                : owner.read(this).flatMap(WorkflowJob::mapReduceJobId).orElse(null);
    }

    public JobSpec getJob() {
        return job;
    }

    /** Throws {@link ApiException.Conflict} if the job has started. */
    public void setJob(JobSpec replacement) {
        change(
                (workflows, workflow, known) -> workflows.replaceJob(workflow, member(replacement, known)),
                () -> job = replacement);
    }

    public State getJobState() {
        return state;
    }

    public boolean isCompleted() {
        return state == State.SUCCESS || state == State.FAILED || state == State.DEPENDENT_FAILED;
    }

    public boolean isReady() {
        return state == State.READY;
    }

    public String getMessage() {
        return message;
    }

    /** The message stands unless the job then does not succeed. */
    public void setMessage(String text) {
        change((workflows, workflow, known) -> workflows.setMessage(workflow, known, cut(text)), () -> {
            note = text;
            message = text;
        });
    }

    /** Its prerequisites, despite the name. Empty if it has none. */
    public List<ControlledJob> getDependentJobs() {
        return List.copyOf(prerequisites);
    }

    /** Adds a prerequisite. False if this job has started or ended. */
    public boolean addDependingJob(ControlledJob prerequisite) {
        if (isCompleted()) {
            return false;
        }
        try {
            change(
                    (workflows, workflow, known) -> {
                        Objects.requireNonNull(control).addJob(prerequisite);
                        return workflows.addDependencies(workflow, known, Objects.requireNonNull(prerequisite.step));
                    },
                    () -> prerequisites.add(prerequisite));
            return true;
        } catch (ApiException.Conflict started) {
            return false;
        }
    }

    /** A running job is FAILED once the cluster has confirmed its end. */
    public void killJob() {
        change(Workflows::cancelJob, () -> failUnsent("Cancelled before it started."));
    }

    /** As {@link #killJob}, with this message. Throws {@link ApiException.Conflict} if the job has ended by itself. */
    public void failJob(String text) {
        change((workflows, workflow, known) -> workflows.failJob(workflow, known, cut(text)), () -> failUnsent(text));
    }

    @Override
    public String toString() {
        return id + " (" + name + ") " + state + ": " + message;
    }

    /** A request about one job of a workflow. */
    interface Change {
        WorkflowJob send(Workflows workflows, String workflow, String step);
    }

    private void change(Change there, Runnable here) {
        JobControl owner = control;
        if (owner == null) {
            here.run();
        } else {
            owner.change(this, there, here);
        }
    }

    /** False if it has joined already. */
    boolean join(JobControl owner, String assigned) {
        if (control == null) {
            control = owner;
            id = assigned;
            return true;
        }
        if (!owner.equals(control)) {
            throw new IllegalArgumentException("Job " + id + " belongs to another JobControl");
        }
        return false;
    }

    JobSpec member(JobSpec spec, String stepName) {
        ObjectNode member = spec.member().put("name", stepName);
        prerequisites.forEach(prerequisite -> member.withArray("dependsOn").add(prerequisite.step));
        return new JobSpec(member);
    }

    /** Tells the gateway what was done to the job before it got there. */
    void catchUp(Workflows workflows, String workflow) {
        String known = Objects.requireNonNull(step);
        if (isCompleted() && !workflows.job(workflow, known).isFinal()) {
            workflows.failJob(workflow, known, cut(message));
        } else if (note != null) {
            workflows.setMessage(workflow, known, cut(note));
        }
    }

    void update(WorkflowJob latest) {
        bobbinId = latest.id();
        if (!isCompleted()) {
            message = latest.message();
            state = translate(latest);
        }
    }

    void delay(String why) {
        if (!isCompleted()) {
            message = why;
        }
    }

    void failHere(String why) {
        if (!isCompleted()) {
            message = why;
            state = State.FAILED;
        }
    }

    private void failUnsent(String why) {
        if (step == null) {
            failHere(why);
        }
    }

    /** Hadoop takes a message of any length, such as a stack trace. */
    private static String cut(String text) {
        CharBuffer rest = CharBuffer.wrap(text);
        StandardCharsets.UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(MESSAGE_BYTES), true);
        return text.substring(0, rest.position());
    }

    @SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11 has none.
    private static State translate(WorkflowJob job) {
        switch (job.state()) {
            case WAITING:
                return State.WAITING;
            case READY:
                return State.READY;
            case SUCCESS:
                return State.SUCCESS;
            case DEPENDENT_FAILED:
                return State.DEPENDENT_FAILED;
            default:
                return job.isFinal() ? State.FAILED : State.RUNNING;
        }
    }
}
