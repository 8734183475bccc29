package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.api.v1.JobRequestReader;
import dev.bobbin.api.v1.WorkflowReader;
import dev.bobbin.gateway.Refusal;
import dev.bobbin.protocol.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.constructor.ConstructYamlNull;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * A job or workflow file, turned into a request. It is that request, except that a resource may be a local file: a path, or an
 * object with {@code path} in place of {@code sha256}.
 *
 * @param localFiles by hash
 */
record JobFile(JsonNode request, Map<String, Path> localFiles) {

    /** The parameters replace those of a workflow's file. */
    static JobFile read(Path file, Map<String, String> params) {
        if (!Files.isRegularFile(file)) {
            throw new CliException("There is no job file " + file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode request = Lines.isJson(file) ? Json.read(Json.body(in, WorkflowReader.MAX_BODY_BYTES)) : yaml(in);
            JobFile job = new JobFile(request, new LinkedHashMap<>());
            job.setParams(params);
            Field root = Field.root(request);
            Map<Path, String> hashes = new HashMap<>();
            for (Field each : job.isWorkflow()
                    ? root.get("jobs")
                            .optional(jobs -> jobs.items(Integer.MAX_VALUE))
                            .orElse(List.of())
                    : List.of(root)) {
                if (each.json().path("resources") instanceof ArrayNode resources) {
                    List<Field> items = each.get("resources").items(Integer.MAX_VALUE);
                    for (int i = 0; i < items.size(); i++) {
                        resources.set(i, job.resource(items.get(i), file.toAbsolutePath(), hashes));
                    }
                }
            }
            // Here, so that nothing is uploaded for a job that would be refused.
            job.order();
            return job;
        } catch (Refusal e) {
            throw new CliException(Lines.place(file, String.valueOf(e.getMessage())) + ": " + e.getMessage());
        } catch (MarkedYamlEngineException e) {
            // Not the whole message, which quotes the line and any secret in it.
            throw new CliException(file
                    + e.getProblemMark().map(at -> ":" + (at.getLine() + 1)).orElse("") + ": " + e.getProblem());
        } catch (YamlEngineException e) {
            boolean badText = e.getCause() instanceof CharacterCodingException;
            throw new CliException(file + ": " + (badText ? "not Unicode text; save it as UTF-8" : e.getMessage()));
        } catch (IOException e) {
            throw new CliException("Cannot read " + e.getMessage());
        }
    }

    boolean isWorkflow() {
        return request.has("jobs");
    }

    /** The jobs' names, in layers that can run side by side. */
    List<List<String>> order() {
        return isWorkflow()
                ? WorkflowReader.read(request).order()
                : List.of(List.of(Objects.requireNonNullElse(
                        JobRequestReader.read(request).spec().name(), "the job")));
    }

    private void setParams(Map<String, String> params) {
        params.forEach((name, value) -> {
            JsonNode declared = request.path("params");
            if (!(declared instanceof ObjectNode object) || !object.has(name)) {
                throw new CliException("--param " + name + ": the file has no such entry in params. "
                        + Field.suggestion(
                                name,
                                declared.properties().stream()
                                        .map(Map.Entry::getKey)
                                        .toList()));
            }
            object.put(name, value);
        });
    }

    /** The failsafe schema has only strings, so 010, 1.10 and no stay as they were typed. Nothing at all is a null. */
    private static JsonNode yaml(InputStream in) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setTagConstructors(Map.of(Tag.NULL, new ConstructYamlNull()))
                .setCodePointLimit(WorkflowReader.MAX_BODY_BYTES)
                .build();
        try {
            return new ObjectMapper().valueToTree(new Load(settings).loadFromInputStream(in));
        } catch (StackOverflowError | IllegalArgumentException e) {
            throw Field.root(Json.object()).invalid("nests too deeply, contains itself or has an empty key");
        }
    }

    private JsonNode resource(Field item, Path jobFile, Map<Path, String> hashes) throws IOException {
        if (!item.json().isTextual() && !item.json().has("path")) {
            return item.json();
        }
        ObjectNode resource = item.json().isTextual()
                ? Json.object()
                : item.only(List.of("path", "name", "type")).json().deepCopy();
        Field path = item.json().isTextual() ? item : item.get("path");
        Path local = jobFile.resolveSibling(path.line(4096));
        if (!Files.isRegularFile(local)) {
            throw path.invalid(
                    Files.isDirectory(local)
                            ? local + " is a folder; pack it, and give it type: archive"
                            : "there is no file " + local);
        }
        String hash = hashes.containsKey(local) ? Objects.requireNonNull(hashes.get(local)) : hash(local);
        hashes.put(local, hash);
        localFiles.put(hash, local);
        if (!resource.hasNonNull("name")) {
            resource.put("name", local.getFileName().toString());
        }
        return resource.put("sha256", hash).without("path");
    }

    private static String hash(Path file) throws IOException {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), Sha256.newDigest())) {
            in.transferTo(OutputStream.nullOutputStream());
            return Sha256.hex(in.getMessageDigest().digest());
        }
    }
}
