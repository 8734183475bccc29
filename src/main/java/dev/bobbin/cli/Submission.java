package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.client.Bobbin;
import dev.bobbin.client.Key;
import dev.bobbin.client.Tracked;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    @Option(names = "--dry-run", description = "Check the file and print the order of its jobs. Needs no gateway.")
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
            List<List<String>> order = checked.order();
            ObjectNode answer = Json.object();
            ArrayNode layers = answer.putArray("order");
            order.forEach(layer -> layer.forEach(layers.addArray()::add));
            format.print(
                    answer,
                    () -> IntStream.range(0, order.size())
                            .forEach(i -> Terminal.print((i + 1) + ". " + String.join(", ", order.get(i)))));
            return 0;
        }
        Key chosen = key == null ? Key.random() : Key.of(key).retryFailed();
        return target.call(bobbin -> new Launch(bobbin, chosen, onInterrupt)
                .run(checked.request(), this::located, accepted -> then.apply(bobbin, accepted)));
    }

    private Tracked located(Supplier<Tracked> call) {
        return document == null ? call.get() : document.sending(call);
    }

    private Checked read() {
        List<String> typed =
                Objects.requireNonNull(command).commandLine().getParseResult().originalArgs();
        int end = typed.indexOf("--");
        if (end >= 0 && typed.size() - end - 1 == words.size()) {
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
        return new Checked(file.check(), file.request());
    }

    private record Checked(List<List<String>> order, JsonNode request) {}
}
