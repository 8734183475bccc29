package dev.bobbin.server;

import dev.bobbin.api.Bulkheads;
import dev.bobbin.api.Bulkheads.Bulkhead;
import dev.bobbin.api.Bulkheads.Operation;
import dev.bobbin.api.Compatibility;
import dev.bobbin.gateway.Caller;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Builds what the HTTP interfaces share from the settings, at start. */
@Singleton
final class ApiWiring {
    private static final String LIST_ORDER = "templeton.jobs.listorder";
    private static final String ASCENDING = "lexicographicalasc";
    private static final String DESCENDING = "lexicographicaldesc";

    private final Config config;

    ApiWiring(Config config) {
        this.config = config;
    }

    @Produces
    @Singleton
    @Startup
    Bulkheads bulkheads(Settings settings) {
        Settings.Timeout timeout = settings.timeout();
        return new Bulkheads(
                bulkhead(Operation.SUBMIT, timeout.submit()),
                bulkhead(Operation.STATUS, timeout.status()),
                bulkhead(Operation.LIST, timeout.list()));
    }

    @Produces
    @Singleton
    @Startup
    Compatibility compatibility(ApiSettings settings) {
        String order = config.getOptionalValue(LIST_ORDER, String.class).orElse(ASCENDING);
        require(
                order.equalsIgnoreCase(ASCENDING) || order.equalsIgnoreCase(DESCENDING),
                LIST_ORDER + " must be " + ASCENDING + " or " + DESCENDING);
        require(settings.listWindow() > 0, "bobbin.compat.list-window must be above zero");
        require(settings.livyPatience().toMillis() >= 1000, "bobbin.compat.livy-patience must be at least 1s");
        return new Compatibility(
                settings.proxyUsers().entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, proxy -> users(proxy.getKey(), proxy.getValue()))),
                settings.listWindow(),
                order.equalsIgnoreCase(DESCENDING),
                settings.busyAs429(),
                settings.versions(),
                settings.livyPatience());
    }

    /** If both of a limit's keys are set, the lower holds. */
    private Bulkhead bulkhead(Operation operation, Duration timeout) {
        int limit = Stream.of(operation.maxProcsKey(), operation.parallelismKey())
                .flatMap(key -> aboveZero(key).stream())
                .min(Integer::compare)
                .orElse(0);
        return new Bulkhead(
                operation,
                limit,
                aboveZero(operation.timeoutKey()).map(Duration::ofSeconds).orElse(timeout));
    }

    private Optional<Integer> aboveZero(String key) {
        return config.getOptionalValue(key, Integer.class).filter(value -> value > 0);
    }

    private static Set<String> users(String proxy, List<String> listed) {
        Set<String> users = listed.stream().map(String::strip).collect(Collectors.toSet());
        require(
                users.stream()
                        .allMatch(user -> user.equals(Caller.ANYONE)
                                || Caller.USER_NAME.matcher(user).matches()),
                "bobbin.compat.proxy-users." + proxy + " must be * or users' names between commas");
        return users;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new ConfigurationException(problem);
        }
    }
}
