package dev.bobbin.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A C# program, built outside the checkout against the packaged .NET client. */
public final class DotnetProgram {
    private static final Path SCRATCH = Unchecked.get(() -> Files.createTempDirectory("bobbin-dotnet"));
    private static final String PACKAGE = SCRATCH + "/package";

    private final Path folder = Unchecked.get(() -> Files.createTempDirectory(SCRATCH, "program"));

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Commands.run(new ProcessBuilder("rm", "-rf", SCRATCH.toString()))));
        Commands.succeed(new ProcessBuilder("clients/dotnet/package", PACKAGE));
    }

    /** From the C# files in that folder. */
    public DotnetProgram(Path sources) {
        Unchecked.get(() -> {
            try (Stream<Path> files = Files.list(sources)) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".cs")).toList()) {
                    Files.copy(file, folder.resolve(file.getFileName()));
                }
                return folder;
            }
        });
        Commands.succeed(new ProcessBuilder("clients/dotnet/tests/build-program", PACKAGE, folder.toString()));
    }

    /** One build serves all who ask. */
    public static DotnetProgram tests() {
        return Tests.PROGRAM;
    }

    /** The lines that it prints, as admin of the gateway at that address. It must exit with 0. */
    public List<String> run(Path workingFolder, String url, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(folder + "/run").directory(workingFolder.toFile());
        command.command().addAll(List.of(arguments));
        command.environment().put("BOBBIN_URL", url);
        command.environment().put("BOBBIN_TOKEN", GatewayProcess.TOKEN);
        command.environment().put("XDG_DATA_HOME", SCRATCH.toString());
        command.environment().put("LC_ALL", "C.UTF-8");
        return Commands.succeed(command).out().lines().toList();
    }

    private static final class Tests {
        static final DotnetProgram PROGRAM = new DotnetProgram(Path.of("clients/dotnet/tests"));
    }
}
