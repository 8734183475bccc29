package dev.bobbin.cli;

import dev.bobbin.gateway.Refusal;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. It is parsed before Quarkus starts, since it decides whether and how a gateway runs here. */
@QuarkusMain
@RegisterForReflection(targets = {Main.class, ServeCommand.class, RunCommand.class, GatewayOptions.class})
@Command(
        name = "bobbin",
        description = "A job gateway for Hadoop YARN.",
        subcommands = {ServeCommand.class, RunCommand.class})
public final class Main {
    /** Also for a job file or a request that was refused. */
    static final int EXIT_USAGE = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String... arguments) {
        System.exit(new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
                .execute(arguments));
    }

    static int report(Exception failure) throws Exception {
        if (!(failure instanceof CliException || failure instanceof Refusal)) {
            throw failure;
        }
        System.err.println("bobbin: " + failure.getMessage());
        return EXIT_USAGE;
    }
}
