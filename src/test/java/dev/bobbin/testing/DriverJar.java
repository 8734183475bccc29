package dev.bobbin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The test resource mapreduce/Driver.java, built against the Hadoop that scripts/cluster installs. */
public final class DriverJar {
    public static final Path HADOOP_HOME = Path.of(Commands.succeed(new ProcessBuilder("scripts/cluster", "install"))
            .out()
            .strip());
    public static final Path LIB = HADOOP_HOME.resolve("share/hadoop/common/lib");
    public static final Path EXAMPLES = HADOOP_HOME.resolve("examples/hadoop-mapreduce-examples.jar");
    public static final Path JAR = Unchecked.get(DriverJar::build);

    private DriverJar() {}

    public static Map<String, Object> upload(Api api) {
        return api.resource("driver.jar", "file", Unchecked.get(() -> Files.readAllBytes(JAR)));
    }

    /** As a laptop writes it, with no cluster's configuration. */
    public static String jobXml(String input, String output) {
        Path file = JAR.resolveSibling(UUID.randomUUID() + ".xml");
        String java = System.getProperty("java.home") + "/bin/java";
        Commands.succeed(new ProcessBuilder(
                java, "-cp", JAR + ":" + LIB + "/*", "Driver", "describe", input, output, file.toString()));
        return Unchecked.get(() -> Files.readString(file));
    }

    private static Path build() throws IOException {
        Path classes = Files.createTempDirectory(Path.of("target"), "driver").toAbsolutePath();
        Path jar = Path.of(classes + ".jar");
        try (Stream<Path> jars = Files.list(LIB)) {
            String classpath = jars.map(Path::toString).collect(Collectors.joining(":"));
            run(
                    "javac",
                    "--release",
                    "17",
                    "-nowarn",
                    "-proc:none",
                    "-cp",
                    classpath,
                    "-d",
                    classes.toString(),
                    "src/test/resources/mapreduce/Driver.java");
        }
        run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
        return jar;
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
