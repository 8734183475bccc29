package dev.bobbin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.protocol.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
    @TempDir
    Path folder;

    @Test
    void yamlGuessesNothing() throws IOException {
        JsonNode request = read(
                        "job.yaml",
                        "command: [echo, 010, 1.10, no, null, ~, 2027-01-01, '${HOME}', '']\nenv:\n".getBytes(UTF_8))
                .request();
        assertThat(request.path("command").valueStream().map(JsonNode::textValue))
                .containsExactly("echo", "010", "1.10", "no", "null", "~", "2027-01-01", "${HOME}", "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "job.yaml | 'command:\n  - echo\n\n  - |\n    é\n    b\n'",
                "JOB.JSON | '{\n\t\"command\": [\"echo\", \"é\\nb\\n\"]\n}\n'"
            })
    void aFileSavedOnWindowsIsTheSameJob(String name, String text) throws IOException {
        String windows = "\uFEFF" + text.replace("\n", "\r\n");
        for (byte[] saved : List.of(text.getBytes(UTF_8), windows.getBytes(UTF_8), windows.getBytes(UTF_16LE))) {
            assertThat(read(name, saved).request().toString()).isEqualTo("{\"command\":[\"echo\",\"é\\nb\\n\"]}");
        }
        assertThatThrownBy(() -> read(name, text.getBytes(ISO_8859_1)))
                .isInstanceOf(CliException.class)
                .hasMessageContaining("UTF-8");
    }

    @Test
    void localFilesAreFoundBesideTheJobFile() throws IOException {
        Path script =
                Files.writeString(Files.createDirectory(folder.resolve("bin")).resolve("etl.py"), "print(1)");
        JobFile job = read(
                "job.yaml",
                "command: [x]\nresources: [bin/etl.py, {path: bin/etl.py, name: lib/b.py}]".getBytes(UTF_8));
        assertThat(job.request().findValuesAsText("name")).containsExactly("etl.py", "lib/b.py");
        assertThat(job.localFiles()).containsOnlyKeys(Sha256.of("print(1)")).containsValue(script);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'command: [x]\nresources: [etl.py]' | resources[0]: there is no file",
                "'command: [x]\nresources: [.]' | is a folder",
                "'command: echo hi' | command: must be a list",
                "'command: [x]\nsecretEnv: {A: \"hunter2' | job.yaml:2:",
                "'command: [x]\ncommand: [y]' | duplicate key command",
                "'command: &a [*a]' | contains itself",
                "'' | request: is missing"
            })
    void aMistakeIsNamed(String text, String message) {
        assertThatThrownBy(() -> read("job.yaml", text.getBytes(UTF_8)))
                .isInstanceOf(CliException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    private JobFile read(String name, byte[] content) throws IOException {
        return JobFile.read(Files.write(folder.resolve(name), content), Map.of());
    }
}
