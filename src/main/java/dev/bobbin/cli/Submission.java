package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.client.Bobbin;
import dev.bobbin.client.Key;
import dev.bobbin.client.Tracked;
import dev.bobbin.client.upload.LocalResource;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code run} and {@code submit} share: the work, from a file or the command line, checked before anything is sent. */
@RegisterForReflection
final class Submission {
    static final String AS_OF = "The day that stands for today in incremental runs, such as 2027-01-31.";

    @Parameters(
            paramLabel = "FILE | -- COMMAND",
            arity = "1..*",
            hideParamSyntax = true,
            description = "A job, workflow or incremental file, in YAML or JSON. Or a program and its arguments;"
                    + " the local files that they name are uploaded.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "An idempotency key. A repeated one attaches to its work, and retries it if it failed.")
    @Nullable
    String key;

    @Option(
            names = {"-p", "--param"},
            paramLabel = "NAME=VALUE",
            description = "Replaces one of a workflow's params.")
    Map<String, String> params = new LinkedHashMap<>();

    @Option(names = "--as-of", paramLabel = "DATE", description = AS_OF)
    @Nullable
    String asOf;

    @Option(names = "--dry-run", description = "Only check, and list the jobs and uploads. Needs no gateway.")
    boolean dryRun;

    @ArgGroup(exclusive = false, heading = "For a command after --:%n")
    @Nullable
    InlineJob inline;

    @Mixin
    Target target = new Target();

    @Mixin
    Format format = new Format();

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    private @Nullable Document document;

    /** Submits, and then goes on with the accepted work. */
    int send(Launch.OnInterrupt onInterrupt, BiFunction<Bobbin, Tracked, Integer> then) {
        Checked checked = read();
        if (dryRun) {
            describe(checked);
            return 0;
        }
        Key chosen = key == null ? Key.random() : Key.of(key).retryFailed();
        return target.call(bobbin -> new Launch(bobbin, chosen, onInterrupt)
                .run(checked.request(), this::located, accepted -> then.apply(bobbin, accepted)));
    }

    private void describe(Checked checked) {
        ObjectNode answer = Json.object();
        List<String> lines = new ArrayList<>();
        ArrayNode layers = answer.putArray("order");
        for (List<String> layer : checked.order()) {
            layer.forEach(layers.addArray()::add);
            lines.add(layers.size() + ". " + String.join(", ", layer));
        }
        ArrayNode uploads = answer.putArray("uploads");
        for (Path path : checked.localPaths()) {
            LongSummaryStatistics sizes = LocalResource.of(path).fileSizes();
            uploads.addObject()
                    .put("path", path.toString())
                    .put("files", sizes.getCount())
                    .put("bytes", sizes.getSum());
            lines.add("Uploads " + path + ": " + Units.count(sizes.getCount(), "file") + ", "
                    + Units.bytes(sizes.getSum()));
        }
        format.print(answer, () -> lines.forEach(Terminal::print));
    }

    private Tracked located(Supplier<Tracked> call) {
        return document == null ? call.get() : document.sending(call);
    }

    private Checked read() {
        if (Arguments.followEndOfOptions(Objects.requireNonNull(command), words)) {
            Path here = Path.of("").toAbsolutePath();
            InlineJob job = Objects.requireNonNullElseGet(inline, InlineJob::new);
            return check(Field.root(job.request(words, here)), here);
        }
        if (words.size() > 1) {
            throw new CliException("Give one file, or a command after --, as in: bobbin run -- python3 etl.py");
        }
        if (inline != null) {
            throw new CliException(
                    "--name, --env, --memory and their like are for a command after --. A file has fields");
        }
        Document file = new Document(Path.of(words.getFirst()));
        document = file;
        return file.read(root -> check(root, file.folder()));
    }

    private Checked check(Field root, Path folder) {
        JobFile file = new JobFile(root, folder);
        file.setParams(params);
        file.prepareRuns(asOf, target.isOnThisMachine());
        return new Checked(file.check(), file.request(), file.localPaths());
    }

    private record Checked(List<List<String>> order, JsonNode request, Set<Path> localPaths) {}
}
