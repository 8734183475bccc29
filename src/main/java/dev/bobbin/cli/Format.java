package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.Json;
import dev.bobbin.client.Tracked;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import picocli.CommandLine.Option;

/** Whether a result is for a person or a script. */
@RegisterForReflection
final class Format {
    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    void print(JsonNode result, Runnable forPeople) {
        if (json) {
            Terminal.print(result);
        } else {
            forPeople.run();
        }
    }

    void printId(Tracked work) {
        print(work.json(), () -> Terminal.print(work.id()));
    }

    static void printStanding(Tracked work) {
        Terminal.print(work.id() + " "
                + Views.standing(work.json()).lines().findFirst().orElse(""));
    }

    static JsonNode array(List<? extends Tracked> works) {
        return Json.array().addAll(works.stream().map(Tracked::json).toList());
    }
}
