package dev.bobbin.controller;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.bobbin.controller.Host.Verdict;
import dev.bobbin.protocol.AttemptKey;
import dev.bobbin.protocol.ContainerProcesses;
import dev.bobbin.protocol.Names;
import dev.bobbin.protocol.Report;
import dev.bobbin.protocol.Report.End;
import dev.bobbin.protocol.Report.Field;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs one attempt: claim it, place the resources, start the user's process, report until it ends, end what it left
 * behind, store the result, and only then tell the cluster.
 *
 * <p>What it prints goes to the container's stderr, the end of which YARN puts in the application's diagnostics.
 */
public final class Controller {
    private static final int EXIT_NOTHING_RUN = 75;
    private static final int EXIT_NO_RESULT = 74;
    private static final long CLAIM_MINUTES = 10;
    private static final long KILL_POLL_MILLIS = 1000;
    private static final long STOP_GRACE_MILLIS = 5000;
    private static final long STRAGGLER_MILLIS = 1000;

    private final Path container = Paths.get("").toAbsolutePath();
    private final String applicationId = System.getenv(Names.APPLICATION_ID);
    private final ContainerProcesses processes = new ContainerProcesses(System.getenv(Names.CONTAINER_ID));
    private final UserProcess user = new UserProcess(container);
    private final Descriptor descriptor;
    private final Host host;
    private final AttemptKey key;
    private final Storage storage;
    private volatile boolean stopRequested;

    private Controller() throws IOException {
        descriptor = Descriptor.read(container.resolve(Names.DESCRIPTOR), System.getenv(Names.DESCRIPTOR_HASH));
        if (descriptor.isOnYarn()) {
            Thread.currentThread()
                    .setContextClassLoader(new ConfigurationFirst(System.getenv(UserProcess.INTERNAL + "CONF_DIR")));
            host = new YarnHost(applicationId, descriptor.childRegisters());
        } else {
            host = new LocalHost();
        }
        key = host.key();
        storage = host.storage();
    }

    public static void main(String[] arguments) {
        int exitCode = EXIT_NO_RESULT;
        try {
            exitCode = new Controller().run();
        } catch (NoClassDefFoundError e) {
            System.err.println(
                    "Hadoop is not whole on the classpath. Set bobbin.cluster.classpath on the gateway: " + e);
        } catch (IOException | InterruptedException | RuntimeException e) {
            System.err.print("The controller failed: ");
            e.printStackTrace(System.err);
        } finally {
            // Hadoop's threads would keep a failed controller, and its container, alive.
            System.exit(exitCode);
        }
    }

    private int run() throws IOException, InterruptedException {
        if (!claim()) {
            System.err.println("This attempt has run before, or was abandoned. Nothing is run again.");
            return EXIT_NOTHING_RUN;
        }
        Reporter reporter = new Reporter(descriptor, applicationId, key, storage, user);
        Canary canary = new Canary();
        Report result = new Report();
        Verdict verdict = Verdict.FAILED;
        Optional<Process> process = start(reporter, result);
        if (process.isPresent()) {
            boolean stopped = awaitEndOrStop(process.get());
            if (!stopped && !canary.survived()) {
                System.err.println("The container was signalled, by the cluster or by the job's own 'kill 0'.");
                return EXIT_NO_RESULT;
            }
            verdict = conclude(process.get(), stopped, result);
        }
        if (!reporter.finish(result)) {
            return EXIT_NO_RESULT;
        }
        host.finished(verdict);
        return 0;
    }

    private boolean claim() throws IOException, InterruptedException {
        URI claim = descriptor.launchFile(Names.CLAIM);
        AtomicBoolean won = new AtomicBoolean();
        // If a reply is lost, the next try finds the claim taken and runs nothing: at most once comes first.
        if (!Background.persist("claiming", CLAIM_MINUTES, () -> won.set(storage.createEmptyIfAbsent(claim)))) {
            throw new IOException("Cannot create " + claim);
        }
        return won.get();
    }

    private Optional<Process> start(Reporter reporter, Report result) throws InterruptedException {
        List<Descriptor.Resource> resources = descriptor.resources();
        // A fetch can take long, and must be as visible and stoppable as the job. Otherwise the job starts first,
        // since on a busy node the other threads would only slow it down.
        boolean fetches = resources.stream().anyMatch(resource -> !resource.localName.isPresent());
        if (fetches) {
            supervise(reporter);
        }
        try {
            Workspace workspace = new Workspace(container, storage);
            workspace.fill(resources);
            if (!stopRequested) {
                Reaper.arm(container);
                return Optional.of(user.start(descriptor, applicationId, key, workspace));
            }
            result.with(Field.END, End.STOPPED);
        } catch (IOException | IllegalArgumentException e) {
            result.with(Field.END, End.NOT_STARTED).with(Field.ERROR, e.getMessage());
        } finally {
            if (!fetches) {
                supervise(reporter);
            }
        }
        result.with(Field.LOGS_COMPLETE, true);
        return Optional.empty();
    }

    private void supervise(Reporter reporter) {
        reporter.start();
        host.started(() -> Optional.ofNullable(user.status.progress()).orElse(0.0));
        Background.start("watching for the kill signal", this::watchKillSignal);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Background.attempt("storing last output", reporter::ship)));
    }

    private boolean awaitEndOrStop(Process process) throws InterruptedException {
        while (!process.waitFor(100, MILLISECONDS)) {
            if (stopRequested) {
                return true;
            }
        }
        return false;
    }

    private Verdict conclude(Process process, boolean stopped, Report result) throws IOException, InterruptedException {
        if (!stopped) {
            awaitOutput();
        }
        // A process that cannot be killed must not cost the job its result.
        Background.attempt("ending the job's processes", () -> {
            processes.end(stopped ? STOP_GRACE_MILLIS : STRAGGLER_MILLIS);
            Reaper.disarm(container);
        });
        boolean complete = awaitOutput() && user.stdout.isLossless() && user.stderr.isLossless();
        int exitCode = process.waitFor();
        result.with(Field.END, stopped ? End.STOPPED : End.EXITED)
                .with(Field.EXIT_CODE, exitCode)
                .with(Field.FINAL_STATUS, host.masterStatus().orElse(null))
                .with(Field.STDERR_TAIL, user.stderr.tail())
                .with(Field.LOGS_COMPLETE, complete);
        if (stopped) {
            return Verdict.KILLED;
        }
        return exitCode == 0 ? Verdict.SUCCEEDED : Verdict.FAILED;
    }

    private boolean awaitOutput() throws InterruptedException {
        return user.stdout.awaitDrained(STRAGGLER_MILLIS) && user.stderr.awaitDrained(STRAGGLER_MILLIS);
    }

    private void watchKillSignal() throws InterruptedException {
        URI signal = descriptor.launchFile(Names.KILL);
        while (!stopRequested) {
            Thread.sleep(KILL_POLL_MILLIS);
            Background.attempt("reading the kill signal", () -> {
                if (storage.info(signal).isPresent()) {
                    byte[] proof = new byte[key.proof(Names.KILL).length()];
                    try (DataInputStream in = new DataInputStream(storage.open(signal))) {
                        in.readFully(proof);
                    }
                    stopRequested = key.isProof(Names.KILL, proof);
                }
            });
        }
    }
}
