package dev.bobbin.cli;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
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
    private static final int EXIT_USAGE = 2;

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

    /** Without an application, it serves until it is signalled. */
    static int runQuarkus(@Nullable Class<? extends QuarkusApplication> application) {
        AtomicInteger exitCode = new AtomicInteger();
        Quarkus.run(application, (code, failure) -> exitCode.set(failure == null ? code : report(failure)));
        return exitCode.get();
    }

    /** A stack trace only for what is not the user's or the operator's to mend. */
    private static int report(Throwable failure) {
        ExceptionUtils.stream(failure)
                .filter(cause -> cause instanceof CliException
                        || cause instanceof ConfigurationException
                        || cause instanceof ConfigValidationException
                        || cause instanceof QuarkusBindException)
                .findFirst()
                .ifPresentOrElse(
                        cause -> System.err.println("bobbin: " + cause.getMessage()), failure::printStackTrace);
        return EXIT_USAGE;
    }
}
