package dev.bobbin.cli;

import dev.bobbin.auth.TokenFile;
import dev.bobbin.server.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run a job or workflow file, show its output, and exit with its result. Ctrl-C cancels it.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:It succeeded.",
            "1:It failed without an exit code of its own, or was cancelled.",
            "2:The file or the request was refused, or the gateway is out of reach.",
            "other:The job's own exit code, which may also be 1 or 2."
        })
final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "YAML, or JSON if it ends in .json.")
    Path file = Path.of("");

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "${env:BOBBIN_URL}",
            description =
                    "A gateway, whose token is in BOBBIN_TOKEN. Default: BOBBIN_URL, or else one in this process.")
    @Nullable
    URI url;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "An idempotency key. A repeated one attaches to its job, and retries it if it failed.")
    @Nullable
    String key;

    @Option(
            names = {"-p", "--param"},
            paramLabel = "NAME=VALUE",
            description = "Replaces one of a workflow's params.")
    Map<String, String> params = new HashMap<>();

    @Option(names = "--dry-run", description = "Check the file and print the order of its jobs. Needs no gateway.")
    boolean dryRun;

    @Mixin
    GatewayOptions options = new GatewayOptions();

    @Override
    public Integer call() {
        JobFile jobFile = JobFile.read(file, params);
        if (dryRun) {
            List<List<String>> order = jobFile.order();
            IntStream.range(0, order.size())
                    .forEach(i -> System.out.println((i + 1) + ". " + String.join(", ", order.get(i))));
            return 0;
        }
        JobRun run = new JobRun(jobFile, key == null ? UUID.randomUUID().toString() : key, key != null);
        if (url == null || url.toString().isEmpty()) {
            options.apply();
            return OwnGateway.startFor(run);
        }
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
            throw new CliException("--url: expected an address such as https://gateway.example.com");
        }
        return run.on(new GatewayClient(url, token(url)));
    }

    /** The local token is for a local gateway, and is sent nowhere else. */
    private String token(URI gateway) {
        String token = System.getenv("BOBBIN_TOKEN");
        if (token != null) {
            return token.strip();
        }
        if (!gateway.getHost().matches("127\\.0\\.0\\.1|localhost|\\[::1]")) {
            throw new CliException("Set BOBBIN_TOKEN to your token for " + gateway);
        }
        Path data = Objects.requireNonNullElseGet(options.data, Settings::defaultData);
        try {
            return TokenFile.read(data);
        } catch (IOException e) {
            throw new CliException(
                    "Cannot read " + TokenFile.in(data) + ". Set BOBBIN_TOKEN, or give the gateway's --data");
        }
    }
}
