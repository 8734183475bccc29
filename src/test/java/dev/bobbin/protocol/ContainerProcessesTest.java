package dev.bobbin.protocol;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ContainerProcessesTest {
    private final String application = UUID.randomUUID().toString();

    @Test
    void endingOneContainerSparesAnotherOfTheSameApplication() throws Exception {
        Process first = startIn(application + "_01");
        Process restarted = startIn(application + "_02");
        try {
            new ContainerProcesses(application + "_01").end(0);

            assertThat(first.waitFor(30, SECONDS)).isTrue();
            assertThat(new ContainerProcesses(application + "_02").exist()).isTrue();
        } finally {
            first.destroyForcibly();
            restarted.destroyForcibly();
        }
    }

    private Process startIn(String container) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sleep", "300");
        builder.environment().put(Names.APPLICATION_ID, application);
        builder.environment().put(Names.CONTAINER_ID, container);
        return builder.start();
    }
}
