package dev.bobbin.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The command line as one user has it, with a folder that is both their home and where they work. */
public record Cli(Path home, Map<String, String> variables) {
    public Cli on(Api gateway) {
        return with("BOBBIN_URL", gateway.url())
                .with("BOBBIN_TOKEN", gateway.headers().get("Authorization").substring("Bearer ".length()));
    }

    public Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(variable, value);
        return new Cli(home, more);
    }

    public ProcessBuilder command(String... arguments) {
        ProcessBuilder command = GatewayProcess.bobbin(arguments).directory(home.toFile());
        String program = command.command().getFirst();
        command.command().set(0, Path.of(program).toAbsolutePath().toString());
        command.environment().put("HOME", home.toString());
        command.environment().put("XDG_CACHE_HOME", home.resolve(".cache").toString());
        command.environment().putAll(variables);
        return command;
    }

    /** Bash, in which {@code bobbin} is the built product. It stops at the first failure. */
    public ProcessBuilder shell(String script) {
        ProcessBuilder command = command();
        String bobbin = command.command().stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
        return command.command("bash", "-eo", "pipefail", "-c", "bobbin() { " + bobbin + " \"$@\"; }\n" + script);
    }

    public Commands.Ran run(String... arguments) {
        return Commands.run(command(arguments));
    }

    /** It must succeed. */
    public String out(String... arguments) {
        return Commands.succeed(command(arguments)).out().stripTrailing();
    }

    public JsonNode json(String... arguments) {
        return Unchecked.get(() -> Api.JSON.readTree(out(arguments)));
    }

    /** Gives the name. */
    public String write(String name, String text) {
        Path file = home.resolve(name);
        Unchecked.get(() ->
                Files.writeString(Files.createDirectories(file.getParent()).resolve(file), text));
        return name;
    }
}
