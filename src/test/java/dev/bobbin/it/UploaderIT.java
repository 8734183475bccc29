package dev.bobbin.it;

import static dev.bobbin.testing.Api.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.Bobbin;
import dev.bobbin.client.upload.LocalResource;
import dev.bobbin.protocol.Sha256;
import dev.bobbin.testing.Api;
import dev.bobbin.testing.DataFolder;
import dev.bobbin.testing.FaultProxy;
import dev.bobbin.testing.GatewayProcess;
import dev.bobbin.testing.RandomFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Java client sends for local files, as seen between it and the gateway. */
@Tag("embedded")
class UploaderIT {
    @DataFolder
    static Path data;

    static GatewayProcess gateway;

    private final FaultProxy proxy = new FaultProxy(gateway.alice.url());
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicReference<List<Long>> progress = new AtomicReference<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        gateway = new GatewayProcess(Map.of("bobbin.data", data.toString()));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @BeforeEach
    void record() {
        proxy.set(call -> {
            requests.add(call.line());
            FaultProxy.PASS.handle(call);
        });
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void aFolderSendsEachContentOnceThenNothingThenOnlyWhatChanged() throws IOException {
        for (int i = 0; i < 20; i++) {
            RandomFiles.write(folder.resolve("part-" + i % 3 + "/" + i), 1000);
        }
        Files.createSymbolicLink(folder.resolve("link"), Path.of("part-0"));
        Path script = Files.writeString(folder.resolve("run"), "#!/bin/sh\necho one\n");
        script.toFile().setExecutable(true);

        List<ObjectNode> first = upload(folder);
        assertThat(requests).filteredOn(line -> line.startsWith("PUT")).hasSize(21);
        assertThat(progress.get()).containsOnly(20_019L);

        assertThat(upload(folder)).isEqualTo(first);
        assertThat(requests).containsExactly("POST /v1/file-sets");
        assertThat(progress.get()).isNull();

        Files.writeString(script, "#!/bin/sh\necho two\n");
        List<ObjectNode> changed = upload(folder);
        assertThat(requests)
                .containsExactly(
                        "POST /v1/file-sets",
                        "PUT /v1/resources/" + Sha256.of(Files.readAllBytes(script)),
                        "POST /v1/file-sets");
        String look = "cd it; ./run; cmp link/0 part-0/0 && test ! -x link/0 && find . -type f | wc -l";
        assertThat(gateway.alice.output(shell(look, "resources", changed))).isEqualTo("two\n28\n");
    }

    @Test
    void filesGoSideBySideAndALostReplyIsNotCountedTwice() {
        CountDownLatch together = new CountDownLatch(3);
        AtomicBoolean lose = new AtomicBoolean(true);
        proxy.on("PUT .*", call -> {
            together.countDown();
            if (!together.await(20, TimeUnit.SECONDS)) {
                call.reply(400, "one at a time");
            } else if (!lose.getAndSet(false)) {
                FaultProxy.PASS.handle(call);
            }
        });
        List.of("a", "b", "c").forEach(name -> RandomFiles.write(folder.resolve(name), 100_000));

        assertThat(upload(folder)).hasSize(1);
        assertThat(progress.get()).containsOnly(300_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"not offered", "refused", "dropped"})
    void aLargeFileGoesThroughTheGatewayIfStorageDoesNotTakeIt(String fate) throws IOException {
        Path large = RandomFiles.write(folder.resolve("large"), 32 << 20);
        List<String> atStorage = new CopyOnWriteArrayList<>();
        try (FaultProxy storage = new FaultProxy("unused")) {
            storage.set(call -> {
                atStorage.add(call.header("x-kind") + " " + call.header("Authorization") + " " + call.body.length);
                if (fate.equals("refused")) {
                    call.reply(403, "<Error/>");
                }
            });
            if (!fate.equals("not offered")) {
                Object offer =
                        Map.of("id", "1", "url", storage.url() + "/a?sig=b", "headers", Map.of("x-kind", "block"));
                proxy.on("POST .*/uploads", call -> call.reply(201, Api.JSON.writeValueAsString(offer)));
            }
            upload(large);
        }

        assertThat(atStorage).isEqualTo(fate.equals("not offered") ? List.of() : List.of("block null " + (32 << 20)));
        assertThat(progress.get()).containsOnly(32L << 20);
        Object question = Map.of("sha256", List.of(Sha256.of(Files.readAllBytes(large))));
        assertThat(gateway.alice.post("/v1/resources/missing", question).text()).isEqualTo("{\"missing\":[]}");
    }

    @Test
    void aFileThatChangesBeforeItIsSentIsNamed() {
        Path file = RandomFiles.write(folder.resolve("log"), 10);
        proxy.on("POST .*", call -> {
            RandomFiles.write(file, 20);
            FaultProxy.PASS.handle(call);
        });
        assertThatThrownBy(() -> upload(folder)).hasMessageStartingWith(file + " changed while it was read");
    }

    @Test
    void whatCannotBeSentIsNamedBeforeAnyRequest() throws IOException {
        assertThatThrownBy(() -> upload(folder.resolve("absent"))).hasMessage("There is no file " + folder + "/absent");
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("a")).resolve("broken"), Path.of("absent"));
        assertThatThrownBy(() -> upload(folder.resolve("a")))
                .hasMessageStartingWith("Cannot read " + folder + "/a/broken");
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("b")).resolve("loop"), Path.of("."));
        assertThatThrownBy(() -> upload(folder.resolve("b")))
                .hasMessageContaining("LoopException: " + folder + "/b/loop");
        RandomFiles.write(folder.resolve("c/two\nlines"), 1);
        assertThatThrownBy(() -> upload(folder.resolve("c")))
                .hasMessageContaining("'two?lines' has a control character");
        assertThat(requests).isEmpty();
    }

    private List<ObjectNode> upload(Path path) {
        requests.clear();
        progress.set(null);
        LocalResource resource = LocalResource.of(path).named("it");
        return Bobbin.builder(proxy.url())
                .token("token-of-Alice")
                .hashCache(data.resolve("hashes"))
                .onUpload((sent, total) -> progress.set(List.of(sent, total)))
                .build()
                .uploader()
                .upload(List.of(resource))
                .get(resource);
    }
}
