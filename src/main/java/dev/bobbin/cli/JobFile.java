package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.api.v1.JobRequestReader;
import dev.bobbin.api.v1.RunReader;
import dev.bobbin.api.v1.WorkflowReader;
import dev.bobbin.client.upload.LocalResource;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's, a workflow's or an incremental run's file into its request. The file is that request, except that a resource
 * may be a local path, and that incremental inputs and output may be relative.
 */
final class JobFile {
    private static final String STAND_IN_HASH = "0".repeat(64);

    private final Field root;
    private final Path folder;
    private final List<Runnable> attachments = new ArrayList<>();
    private final Set<Path> localPaths = new LinkedHashSet<>();

    /** Changes the tree in place. Relative paths start at the folder. */
    JobFile(Field root, Path folder) {
        root.require(root.json().isObject(), "a map of fields, such as command: [echo, hi]");
        this.root = root;
        this.folder = folder;
        for (Field step : steps()) {
            Field resources = (step.json().has("job") ? step.get("job") : step).get("resources");
            if (resources.json() instanceof ArrayNode list) {
                List<Field> items = resources.items(Integer.MAX_VALUE);
                for (int i = 0; i < items.size(); i++) {
                    standIn(items.get(i), list, i);
                }
            }
        }
    }

    void setParams(Map<String, String> params) {
        params.forEach((name, value) -> {
            JsonNode declared = root.json().path("params");
            if (!(declared instanceof ObjectNode object) || !object.has(name)) {
                throw new CliException("--param " + name + ": the file has no such entry in params. "
                        + Field.suggestion(
                                name,
                                declared.propertyStream().map(Map.Entry::getKey).toList()));
            }
            object.put(name, value);
        });
    }

    /** Gives each incremental step its day, and its folders by their full addresses. */
    void prepareRuns(@Nullable String asOf, boolean gatewayIsLocal) {
        List<Field> runs =
                steps().stream().filter(step -> step.json().has("job")).toList();
        if (asOf != null && runs.isEmpty()) {
            throw new CliException("--as-of is for an incremental run, or a workflow that has one");
        }
        runs.forEach(run -> prepareRun(run, asOf, gatewayIsLocal));
    }

    void prepareRun(Field run, @Nullable String asOf, boolean gatewayIsLocal) {
        ObjectNode fields = (ObjectNode) run.json();
        if (asOf != null) {
            fields.put("asOf", asOf);
        }
        anchor(run.get("output"), gatewayIsLocal, uri -> fields.put("output", uri));
        Field inputs = run.get("inputs");
        anchor(inputs, gatewayIsLocal, uri -> fields.put("inputs", uri));
        if (inputs.json() instanceof ArrayNode list) {
            List<Field> items = inputs.items(Integer.MAX_VALUE);
            for (int i = 0; i < items.size(); i++) {
                int index = i;
                Field item = items.get(i);
                anchor(item, gatewayIsLocal, uri -> list.set(index, uri));
                anchor(item.get("path"), gatewayIsLocal, uri -> ((ObjectNode) item.json()).put("path", uri));
            }
        }
    }

    /** Checks it as the gateway would. Gives the jobs' names, in layers that can run side by side. */
    List<List<String>> check() {
        switch (Sort.of(root.json())) {
            case WORKFLOW -> {
                return WorkflowReader.read(root.json()).order();
            }
            case RUN -> RunReader.read(root.json());
            case JOB -> JobRequestReader.read(root.json());
        }
        return List.of(List.of(root.json().path("name").asText("the job")));
    }

    /** With the local files in it, for the client to upload. It cannot be checked after this. */
    JsonNode request() {
        attachments.forEach(Runnable::run);
        return root.json();
    }

    /** The files and folders that are to be uploaded. */
    Set<Path> localPaths() {
        return localPaths;
    }

    static Path path(Field field) {
        try {
            return Path.of(field.line(4096));
        } catch (InvalidPathException e) {
            throw field.invalid("is not a path on this machine: " + e.getReason());
        }
    }

    private List<Field> steps() {
        return Sort.of(root.json()) == Sort.WORKFLOW
                ? root.get("jobs")
                        .optional(jobs -> jobs.items(Integer.MAX_VALUE))
                        .orElse(List.of())
                : List.of(root);
    }

    private void anchor(Field address, boolean gatewayIsLocal, Consumer<String> replace) {
        if (address.json().isTextual() && !address.json().asText().matches("(?s)(/|[A-Za-z][\\w+.-]+:).*|")) {
            address.require(gatewayIsLocal, "a cluster URI or an absolute path, for a gateway on another machine");
            // The slash comes only once the folder exists, and a repeated request must be the same.
            replace.accept(StringUtils.stripEnd(
                    folder.resolve(path(address)).normalize().toUri().toString(), "/"));
        }
    }

    /** Puts an uploaded file's entry in place of a local one, so that it can be checked before anything is hashed. */
    private void standIn(Field item, ArrayNode list, int index) {
        if (!item.json().isTextual() && !item.json().has("path")) {
            return;
        }
        Field where = item.json().isTextual()
                ? item
                : item.only(List.of("path", "name", "type")).get("path");
        where.require(!where.line(4096).isEmpty(), "a path");
        Path path = folder.resolve(path(where));
        if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
            throw where.invalid("there is no file " + path + advice(where.json().asText(), path));
        }
        localPaths.add(path);
        LocalResource plain = LocalResource.of(path);
        LocalResource named =
                item.get("name").optional(name -> plain.named(name.line(1000))).orElse(plain);
        boolean packed = item.get("type")
                .optional(type -> type.oneOf(List.of("file", "archive")).equals("archive"))
                .orElse(false);
        list.set(
                index,
                Json.object()
                        .put("name", named.name())
                        .put("sha256", STAND_IN_HASH)
                        .put("type", packed || Files.isDirectory(path) ? "archive" : "file"));
        attachments.add(() -> list.setPOJO(index, packed && !Files.isDirectory(path) ? named.unpacked() : named));
    }

    private static String advice(String typed, Path missing) {
        if (typed.matches("\\w\\w+:/.*")) {
            return ". For a file on the cluster, write {uri: ..., name: ...}";
        }
        if (typed.contains("\\") && File.separatorChar == '/') {
            return ". Write / between folders, which Windows takes too";
        }
        String[] beside = Objects.requireNonNullElse(missing.getParent(), missing)
                .toFile()
                .list();
        String suggestion = Field.suggestion(
                String.valueOf(missing.getFileName()),
                Stream.ofNullable(beside).flatMap(Stream::of).toList());
        return suggestion.endsWith("'?") ? ". " + suggestion : "";
    }
}
