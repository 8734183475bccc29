package dev.bobbin.controller;

import dev.bobbin.protocol.AttemptKey;
import dev.bobbin.protocol.Names;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts the descriptor's command, with no shell in between. */
final class UserProcess {
    /** controller.sh hands its findings over under this prefix. They are not for the user's process. */
    static final String INTERNAL = "BOBBIN_CONTROLLER_";

    final Output stdout;
    final Output stderr;
    final StatusFile status;

    private final Path logFolder = Paths.get(System.getenv(INTERNAL + "LOG_DIR"));

    UserProcess(Path container) {
        stdout = new Output("stdout", container.resolve("stdout.pipe"), logFolder.resolve("job.out"));
        stderr = new Output("stderr", container.resolve("stderr.pipe"), logFolder.resolve("job.err"));
        status = new StatusFile(container.resolve("status"));
    }

    Process start(Descriptor descriptor, String applicationId, AttemptKey key, Workspace workspace) throws IOException {
        Map<String, String> references = new HashMap<>();
        references.put("java", System.getenv(INTERNAL + "JAVA"));
        references.put(
                "hadoopClasspath", System.getenv(INTERNAL + "CONF_DIR") + ":" + System.getenv(INTERNAL + "CLASSPATH"));
        references.put("logDir", logFolder.toString());

        ProcessBuilder builder = new ProcessBuilder()
                .directory(workspace.folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(stdout.pipe.toFile()))
                .redirectError(Redirect.appendTo(stderr.pipe.toFile()));
        Map<String, String> environment = builder.environment();
        environment.compute("LC_ALL", (name, ours) -> System.getenv(INTERNAL + "NODE_LC_ALL"));
        environment.keySet().removeIf(name -> name.startsWith(INTERNAL) || name.equals(Names.DESCRIPTOR_HASH));
        environment.put("PWD", workspace.folder.toString());
        environment.putAll(descriptor.environment(key, references));
        environment.put("BOBBIN_JOB_ID", descriptor.jobId());
        environment.put("BOBBIN_ATTEMPT", descriptor.attempt());
        environment.put("BOBBIN_RESOURCES", workspace.resourceList.toString());
        environment.put("BOBBIN_STATUS_FILE", status.path.toString());
        environment.put(
                "BOBBIN_OUTPUT_URI", descriptor.outputFile(applicationId, "").toString());

        List<String> command = descriptor.command(key, references);
        command.set(0, locate(command.get(0), environment.getOrDefault("PATH", ""), workspace.folder));
        stdout.startSpooling();
        stderr.startSpooling();
        return builder.command(command).start();
    }

    /** Java would search the controller's PATH, not the job's. */
    private static String locate(String program, String searchPath, Path workFolder) throws IOException {
        if (program.contains("/")) {
            return program;
        }
        for (String folder : searchPath.split(":", -1)) {
            Path candidate = workFolder.resolve(folder).resolve(program);
            if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                return candidate.toString();
            }
        }
        String advice = "";
        if (Files.exists(workFolder.resolve(program))) {
            advice = ". To run the resource of that name, write ./" + program;
        } else if (program.contains(" ")) {
            advice = ". Give each argument as its own list item";
        }
        throw new IOException("Program '" + program + "' is not on the PATH (" + searchPath + ")" + advice);
    }
}
