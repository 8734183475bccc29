package dev.bobbin.controller.mapreduce;

import dev.bobbin.protocol.ChildReport;
import dev.bobbin.protocol.ChildReport.Field;
import dev.bobbin.protocol.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;

/**
 * Leaves the controller a file for each job whose status the client asks for. The client is still connected to a master
 * that has just finished, so the final counters need no history server.
 */
final class JobNotes {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ClientProtocol runner;
    private final Map<String, JobStatus.State> states = new HashMap<>();
    private final Map<String, Long> writtenAt = new HashMap<>();

    JobNotes(ClientProtocol runner) {
        this.runner = runner;
    }

    /** Returns the status, and never fails the client. */
    synchronized JobStatus take(String id, JobStatus status) {
        if (status == null) {
            return status;
        }
        boolean moved = states.put(id, status.getState()) != status.getState();
        if (moved || (!status.isJobComplete() && System.nanoTime() - writtenAt.getOrDefault(id, 0L) >= PAUSE_NANOS)) {
            writtenAt.put(id, System.nanoTime());
            try {
                write(describe(id, status));
            } catch (IOException | RuntimeException e) {
                System.err.println("Bobbin could not note the progress of " + id + ": " + e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        return status;
    }

    private ChildReport describe(String id, JobStatus status) throws IOException, InterruptedException {
        ChildReport report = new ChildReport()
                .with(Field.ID, id)
                .with(Field.NAME, status.getJobName())
                .with(Field.TYPE, "MAPREDUCE")
                .with(
                        Field.STATE,
                        status.getState() == JobStatus.State.PREP ? ChildReport.State.WAITING : status.getState())
                .with(
                        Field.PROGRESS,
                        status.getState() == JobStatus.State.SUCCEEDED
                                ? 1
                                : (status.getMapProgress() + status.getReduceProgress()) / 2)
                .with(
                        Field.STATUS,
                        "map " + (int) (status.getMapProgress() * 100) + "% reduce "
                                + (int) (status.getReduceProgress() * 100) + "%");
        Counters counters =
                status.getMapProgress() > 0 || status.isJobComplete() ? runner.getJobCounters(status.getJobID()) : null;
        if (counters != null) {
            for (CounterGroup group : counters) {
                for (Counter counter : group) {
                    report.count(group.getName(), counter.getName(), counter.getValue());
                }
            }
        }
        return report;
    }

    private static void write(ChildReport report) throws IOException {
        Path folder = Paths.get(System.getenv(Names.CHILD_REPORTS));
        Path draft = folder.resolveSibling(report.id() + ".draft");
        Properties properties = new Properties();
        report.copyTo(properties, "");
        try (OutputStream out = Files.newOutputStream(draft)) {
            properties.store(out, null);
        }
        Files.move(draft, folder.resolve(report.id()), StandardCopyOption.ATOMIC_MOVE);
    }
}
