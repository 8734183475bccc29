package dev.bobbin.cli;

import dev.bobbin.auth.TokenFile;
import dev.bobbin.server.Settings;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.vertx.http.HttpServer;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Objects;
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
        return Main.runQuarkus(OwnGateway.class);
    }

    @Override
    public int run(String... unused) {
        URI url = URI.create("http://127.0.0.1:" + server.getPort());
        return Objects.requireNonNull(job)
                .on(new GatewayClient(url, settings.token().orElseThrow()));
    }

    /** This event comes while the gateway still serves, which the cancel needs. */
    void cancelOnInterrupt(@Observes ShutdownDelayInitiatedEvent shutdown) {
        JobRun run = job;
        if (run != null) {
            run.interrupt();
        }
    }
}
