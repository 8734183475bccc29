package dev.bobbin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;

/** Runs Node.js scripts that drive Chromium through src/test/browser/harness.mjs. */
public final class Chromium {
    private Chromium() {}

    /** Requires success, and returns what the script printed. */
    public static String drive(GatewayProcess gateway, Path scratch, String script) {
        Commands.succeed(new ProcessBuilder("src/test/browser/install"));
        ProcessBuilder node = new ProcessBuilder("node", script);
        node.environment()
                .putAll(Map.of(
                        "BOBBIN_URL", gateway.admin.url(),
                        "BOBBIN_TOKEN", GatewayProcess.TOKEN,
                        "SCRATCH", scratch.toString()));
        Commands.Ran ran = Commands.run(node);
        assertThat(ran.exitCode()).as(() -> ran.out() + ran.err()).isZero();
        return ran.out();
    }
}
