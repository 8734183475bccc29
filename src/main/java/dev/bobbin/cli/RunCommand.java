package dev.bobbin.cli;

import dev.bobbin.client.Tracked;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@RegisterForReflection
@Command(
        name = "run",
        abbreviateSynopsis = true,
        description = "Run a file or a command, show its output, and exit with its result. Ctrl-C cancels it.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    Submission submission = new Submission();

    @Override
    public Integer call() {
        boolean json = submission.format.json;
        return submission.send(Launch.OnInterrupt.CANCEL, (bobbin, accepted) -> {
            LogRelay.Choice all = new LogRelay.Choice(json ? System.err : System.out, System.err, null, Long.MAX_VALUE);
            Tracked ended = new Follower(bobbin, all).follow(accepted);
            if (json) {
                Terminal.print(Sort.get(bobbin, ended.id()).json());
            }
            return Exit.of(ended);
        });
    }
}
