package dev.bobbin.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Json;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A job that is given on the command line, written out as its file would be. */
@RegisterForReflection
final class InlineJob {
    @Option(names = "--name", paramLabel = "NAME", description = "Default: the program and the first file.")
    @Nullable
    String name;

    @Option(
            names = {"-r", "--resource"},
            paramLabel = "PATH",
            description = "A further file, or a folder, to upload.")
    List<Path> resources = new ArrayList<>();

    @Option(
            names = {"-e", "--env"},
            paramLabel = "NAME=VALUE",
            description = "A variable for the job.")
    Map<String, String> env = new LinkedHashMap<>();

    @Option(names = "--secret-env", paramLabel = "NAME", description = "One of your variables, passed on as a secret.")
    List<String> secrets = new ArrayList<>();

    @Option(names = "--label", paramLabel = "NAME=VALUE", description = "A label by which to list the job.")
    Map<String, String> labels = new LinkedHashMap<>();

    @Option(names = "--queue", paramLabel = "QUEUE", description = "YARN's queue.")
    @Nullable
    String queue;

    @Option(names = "--memory", paramLabel = "SIZE", description = "Such as 512m or 2g.")
    @Nullable
    String memory;

    @Option(names = "--vcores", paramLabel = "N", description = "Virtual cores.")
    @Nullable
    String vcores;

    @Option(names = "--retries", paramLabel = "N", description = "Further attempts after a failure.")
    @Nullable
    String retries;

    @Option(names = "--run-timeout", paramLabel = "DURATION", description = "How long each attempt may run.")
    @Nullable
    String runTimeout;

    /** Each file under the folder that the command names goes with it, at the same relative path. */
    ObjectNode request(List<String> command, Path folder) {
        ObjectNode job = Json.object();
        Set<Path> uploads = new LinkedHashSet<>();
        resources.forEach(path -> uploads.add(path.normalize()));
        ArrayNode arguments = job.putArray("command");
        List<String> title = new ArrayList<>(List.of(command.getFirst()));
        for (String word : command) {
            String value = word.matches("-[^=]+=.*") ? StringUtils.substringAfter(word, "=") : word;
            // A program's bare name is looked up on the node's PATH.
            Optional<Path> file = arguments.isEmpty() && !portable(word).contains("/")
                    ? Optional.empty()
                    : localFile(value, folder, uploads);
            if (file.isPresent() && uploads.stream().noneMatch(file.get()::startsWith)) {
                uploads.add(file.get());
            }
            if (file.isPresent() && !arguments.isEmpty() && title.size() == 1) {
                title.add(value);
            }
            arguments.add(file.isPresent() ? portable(word) : word);
        }
        ArrayNode listed = job.putArray("resources");
        uploads.forEach(path -> listed.addObject()
                .put("path", path.toString())
                .put("name", isInside(path) ? portable(path.toString()) : null));
        env.forEach(job.putObject("env")::put);
        labels.forEach(job.putObject("labels")::put);
        ObjectNode secretEnv = job.putObject("secretEnv");
        secrets.forEach(variable -> secretEnv.put(variable, secret(variable)));
        return job.put(
                        "name",
                        name != null ? name : StringUtils.abbreviate(Terminal.plain(String.join(" ", title)), 100))
                .put("queue", queue)
                .put("memory", memory)
                .put("vcores", vcores)
                .put("retries", retries)
                .put("runTimeout", runTimeout);
    }

    /** An absolute path is the node's. */
    private static Optional<Path> localFile(String word, Path folder, Set<Path> uploads) {
        Path path;
        try {
            path = Path.of(word).normalize();
        } catch (InvalidPathException notAPath) {
            // On Linux, every word is a path unless the locale cannot encode it.
            if (Terminal.isLinux()) {
                throw Arguments.notText(word);
            }
            return Optional.empty();
        }
        if (isInside(path)
                && Files.isDirectory(folder.resolve(path))
                && uploads.stream().noneMatch(path::startsWith)) {
            Terminal.remark(word + " is a folder here, and is not uploaded without -r " + word);
        }
        if (path.getRoot() != null || !Files.isRegularFile(folder.resolve(path))) {
            return Optional.empty();
        }
        if (!isInside(path)) {
            throw new CliException(word + " is outside this folder, so the job could not find it by that name."
                    + " Run from a folder that holds it, or add -r " + word + " and write " + path.getFileName());
        }
        return Optional.of(path);
    }

    private static boolean isInside(Path path) {
        return path.getRoot() == null
                && !path.startsWith("..")
                && !path.toString().isEmpty();
    }

    private static String portable(String path) {
        return path.replace(File.separatorChar, '/');
    }

    private static String secret(String variable) {
        String value = System.getenv(variable);
        if (value == null) {
            // What follows an = would be the secret itself.
            throw new CliException("--secret-env takes only the name of a variable that is set. Export "
                    + StringUtils.substringBefore(variable, "=") + " first");
        }
        return Arguments.requireDecoded(value, "The value of " + variable);
    }
}
