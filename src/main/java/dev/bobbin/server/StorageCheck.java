package dev.bobbin.server;

import dev.bobbin.gateway.Gateway;
import dev.bobbin.storage.StorageException;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Ready means that storage answers. YARN may be down: jobs are accepted all the same. */
@Readiness
@Singleton
final class StorageCheck implements HealthCheck {
    private final Gateway gateway;

    StorageCheck(Gateway gateway) {
        this.gateway = gateway;
    }

    @Override
    public HealthCheckResponse call() {
        try {
            gateway.checkStorage();
            return HealthCheckResponse.up("storage");
        } catch (StorageException e) {
            return HealthCheckResponse.down("storage");
        }
    }
}
