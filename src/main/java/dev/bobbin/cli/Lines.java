package dev.bobbin.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.bobbin.api.v1.WorkflowReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Finds the line in a workflow's file that a refusal is about. */
final class Lines {
    private static final Pattern JOB_FIELD = Pattern.compile("jobs\\[(\\d+)](?:\\.(\\w+))?");

    private Lines() {}

    static boolean isJson(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /** The file, with the line of the job's field that the refusal starts with, or of the job if it lacks that. */
    static String place(Path file, String refusal) {
        Matcher path = JOB_FIELD.matcher(refusal);
        if (!path.lookingAt()) {
            return file.toString();
        }
        int job = Integer.parseInt(path.group(1));
        String field = String.valueOf(path.group(2));
        try (InputStream in = Files.newInputStream(file)) {
            return file
                    + (isJson(file) ? inJson(in, job, field) : inYaml(in, job, field))
                            .map(line -> ":" + line)
                            .orElse("");
        } catch (IOException changedMeanwhile) {
            return file.toString();
        }
    }

    private static Optional<Integer> inJson(InputStream in, int job, String field) throws IOException {
        Optional<Integer> line = Optional.empty();
        try (JsonParser parser = new JsonFactory().createParser(in)) {
            while (parser.nextToken() != null) {
                String pointer = parser.getParsingContext().pathAsPointer().toString();
                if (pointer.equals("/jobs/" + job + "/" + field)) {
                    return Optional.of(parser.currentTokenLocation().getLineNr());
                }
                if (line.isEmpty() && pointer.equals("/jobs/" + job)) {
                    line = Optional.of(parser.currentTokenLocation().getLineNr());
                }
            }
        }
        return line;
    }

    private static Optional<Integer> inYaml(InputStream in, int job, String field) {
        return new Compose(LoadSettings.builder()
                        .setCodePointLimit(WorkflowReader.MAX_BODY_BYTES)
                        .build())
                .composeInputStream(in)
                .flatMap(root -> entry(root, "jobs"))
                .map(jobs -> ((SequenceNode) jobs.getValueNode()).getValue().get(job))
                .map(item -> entry(item, field).map(NodeTuple::getKeyNode).orElse(item))
                .flatMap(Node::getStartMark)
                .map(mark -> mark.getLine() + 1);
    }

    private static Optional<NodeTuple> entry(Node node, String key) {
        return node instanceof MappingNode mapping
                ? mapping.getValue().stream()
                        .filter(entry -> entry.getKeyNode() instanceof ScalarNode name
                                && name.getValue().equals(key))
                        .findFirst()
                : Optional.empty();
    }
}
