package dev.bobbin.bench;

import static dev.bobbin.testing.Api.shell;

import dev.bobbin.testing.Api;
import dev.bobbin.testing.Cli;
import dev.bobbin.testing.Flows;
import dev.bobbin.testing.GatewayProcess;
import dev.bobbin.testing.Unchecked;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each verb from process start to exit, against the embedded default in another process. */
final class CliBench {
    private static final int LISTED = 100;
    private static final int LARGE = 10_000;

    private final Path scratch;
    private final Figures figures = new Figures();

    CliBench(Path scratch) {
        this.scratch = scratch;
    }

    void run() {
        try (GatewayProcess gateway = Bench.gateway(Map.of("bobbin.data", scratch + "/cli"))) {
            Api api = gateway.admin;
            Cli alone = new Cli(scratch, Map.of());
            Cli cli = alone.on(api);
            cli.out("profile", "set", "bench", "--url", api.url(), "--token-env", "BOBBIN_TOKEN");
            String small = api.run(shell("echo hi"), "SUCCESS").path("id").asText();
            String large = api.run(shell("head -c 100000000 /dev/zero"), "SUCCESS")
                    .path("id")
                    .asText();
            IntStream.range(0, LISTED).forEach(i -> api.run(shell("true"), "SUCCESS"));
            String path = Flows.create(api, Map.of("jobs", Flows.Shape.CHAIN.jobs(LARGE), "suspended", true));
            String workflow = Path.of(path).getFileName().toString();
            cli.write("job.yaml", "command: [echo, hi]");
            cli.write(
                    "large.yaml",
                    IntStream.range(0, LARGE)
                            .mapToObj(i -> "- {name: j" + i + ", command: [echo, hi]}\n")
                            .collect(Collectors.joining("", "jobs:\n", "")));
            for (int round = 0; round <= 4 * Bench.ROUNDS; round++) {
                time("`status`", cli, "status", small);
                time("`status --profile`", cli, "status", small, "--profile", "bench");
                time("`status`, with a gateway in the process", alone, "status", small, "--data", scratch + "/cli");
                time("`status` of a workflow of 10,000 jobs", cli, "status", workflow);
                time("`list`, 20 jobs", cli, "list");
                time("`list`, 100 jobs", cli, "list", "-n", "" + LISTED);
                time("`logs`, 3 bytes", cli, "logs", small);
                time("`logs`, 100 MB", cli, "logs", large);
                time("`logs --tail 1000` of 100 MB", cli, "logs", large, "--tail", "1000");
                time("`run --dry-run`, one job", cli, "run", "--dry-run", "job.yaml");
                time("`run --dry-run`, 10,000 jobs", cli, "run", "--dry-run", "large.yaml");
                time("`run -- true`", cli, "run", "--", "true");
                time("`--help`", cli, "--help");
                if (round == 0) {
                    figures.discard();
                }
            }
        }
        figures.print("`bobbin`, start to exit, ms");
    }

    private void time(String name, Cli cli, String... arguments) {
        ProcessBuilder command =
                cli.command(arguments).redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
        figures.time(name, () -> {
            if (Unchecked.get(() -> command.start().waitFor()) != 0) {
                throw new IllegalStateException(name + " failed");
            }
        });
    }
}
