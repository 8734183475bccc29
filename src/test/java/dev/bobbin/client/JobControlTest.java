package dev.bobbin.client;

import static dev.bobbin.client.ScriptedServer.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a JobControl makes of answers that are lost or wrong. */
class JobControlTest {
    private final ControlledJob job =
            new ControlledJob(JobSpec.command("true").name("a").build());

    @Test
    void onlyARefusalFailsAJob() throws IOException {
        job.setMessage("a note");
        try (ScriptedServer server =
                new ScriptedServer("", workflow("RUNNING"), answer(409, ""), answer(408, ""), workflow("SUCCESS"))) {
            control(server).run();
            assertThat(job.getJobState()).isEqualTo(ControlledJob.State.SUCCESS);
            assertThat(server.header("Bobbin-Tried-For").get(1)).isNotEmpty();
        }
    }

    @Test
    void aWorkflowThatIsGoneEndsTheWatch() throws IOException {
        try (ScriptedServer server = new ScriptedServer(workflow("RUNNING"), answer(404, ""))) {
            control(server).run();
            assertThat(job.getJobState()).isEqualTo(ControlledJob.State.FAILED);
            assertThat(job.getMessage()).startsWith("Lost sight of workflow w");
        }
    }

    @Test
    void aStopEndsTheRepeats() throws IOException {
        try (ScriptedServer server = new ScriptedServer(answer(500, ""), answer(500, ""), answer(500, ""))) {
            JobControl control = control(server);
            Thread.startVirtualThread(control);
            await().until(() -> job.getMessage().startsWith("Waiting for the gateway"));
            control.stop();
            assertThat(job.getMessage()).contains("may go on");
        }
    }

    private JobControl control(ScriptedServer server) {
        JobControl control =
                new JobControl(server.client().patience(Duration.ZERO).build(), "group");
        control.addJob(job);
        return control;
    }

    private static String workflow(String state) {
        return answer(200, "{'id':'w','state':'%s','jobs':[{'name':'a','state':'%<s'}]}".formatted(state));
    }
}
