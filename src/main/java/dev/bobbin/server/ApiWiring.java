package dev.bobbin.server;

import dev.bobbin.api.Bulkheads;
import dev.bobbin.api.Bulkheads.Bulkhead;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/** Builds what the HTTP interfaces share from the settings, at start. */
@Singleton
final class ApiWiring {
    @Produces
    @Singleton
    @Startup
    Bulkheads bulkheads(Settings settings, Config config) {
        Settings.Timeout timeout = settings.timeout();
        return new Bulkheads(
                new Bulkhead("job submission", maxProcs(config, "job.submit"), timeout.submit()),
                new Bulkhead("job status", maxProcs(config, "job.status"), timeout.status()),
                new Bulkhead("list job", maxProcs(config, "list.job"), timeout.list()));
    }

    private static int maxProcs(Config config, String operation) {
        return config.getOptionalValue("templeton." + operation + ".exec.max-procs", Integer.class)
                .orElse(0);
    }
}
