package dev.bobbin.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@RegisterForReflection
@Command(name = "completion", description = "Print completion for bash and zsh: source <(bobbin completion)")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("bobbin", Main.commandLine()));
    }
}
