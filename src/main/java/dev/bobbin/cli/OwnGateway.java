package dev.bobbin.cli;

import dev.bobbin.auth.TokenFile;
import dev.bobbin.server.Settings;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.vertx.http.HttpServer;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A gateway on a free loopback port, for the length of one {@code bobbin run}. */
@Singleton
public final class OwnGateway implements QuarkusApplication {
    private static volatile @Nullable JobRun job;

    private final HttpServer server;
    private final Settings settings;

    OwnGateway(HttpServer server, Settings settings) {
        this.server = server;
        this.settings = settings;
    }

    static int startFor(JobRun run) {
        job = run;
        System.setProperty("quarkus.http.host", "127.0.0.1");
        System.setProperty("quarkus.http.port", "0");
        System.setProperty("bobbin.token", TokenFile.newToken());
        System.getProperties().putIfAbsent("quarkus.log.level", "ERROR");
        AtomicInteger exitCode = new AtomicInteger();
        Quarkus.run(OwnGateway.class, (code, failure) -> exitCode.set(failure == null ? code : Main.EXIT_USAGE));
        return exitCode.get();
    }

    @Override
    public int run(String... unused) throws Exception {
        URI url = URI.create("http://127.0.0.1:" + server.getPort());
        try {
            return Objects.requireNonNull(job)
                    .on(new GatewayClient(url, settings.token().orElseThrow()));
        } catch (CliException e) {
            return Main.report(e);
        }
    }

    /** Before any other part stops, since the cancel needs them all. */
    void cancelOnInterrupt(@Observes @Priority(0) ShutdownEvent shutdown) {
        JobRun run = job;
        if (run != null) {
            run.interrupt();
        }
    }
}
