package dev.bobbin.api;

import dev.bobbin.auth.Tokens;
import dev.bobbin.gateway.Caller;
import dev.bobbin.gateway.Refusal;
import dev.bobbin.gateway.Refusal.Code;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Stands before every route, so that a new one is protected without anyone remembering to. */
@Singleton
public final class AuthenticationFilter {
    private static final String CALLER = Caller.class.getName();
    private static final int PRIORITY = 500;
    // The hint carries its own proof, which only the job's record can check.
    private static final Pattern OPEN = Pattern.compile("/q/health/ready|/v1/jobs/\\w+/hint");

    private final Tokens tokens;

    AuthenticationFilter(Tokens tokens) {
        this.tokens = tokens;
    }

    public static Caller caller(RoutingContext context) {
        return Objects.requireNonNull(context.get(CALLER));
    }

    void register(@Observes Filters filters) {
        filters.register(this::filter, PRIORITY);
    }

    private void filter(RoutingContext context) {
        HttpServerRequest request = context.request();
        context.response().putHeader("X-Content-Type-Options", "nosniff");
        if (OPEN.matcher(context.normalizedPath()).matches()) {
            context.next();
            return;
        }
        Optional<Caller> caller =
                Optional.ofNullable(request.getHeader("Authorization")).flatMap(tokens::authenticate);
        if (caller.isEmpty()) {
            context.response()
                    .putHeader(
                            "WWW-Authenticate", List.<String>of("Bearer realm=\"bobbin\"", "Basic realm=\"bobbin\""));
            refuse(context, new Refusal(Code.UNAUTHENTICATED, "Authorization: send a valid token, as Bearer or Basic"));
        } else if (isForeignBrowserWrite(request)) {
            refuse(context, new Refusal(Code.FORBIDDEN, "Another site's page may not change anything here"));
        } else {
            context.put(CALLER, caller.get());
            context.next();
        }
    }

    /** A browser remembers Basic credentials, and sends them with any site's form. */
    private static boolean isForeignBrowserWrite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        boolean foreign = site != null
                ? site.endsWith("-site")
                : origin != null && !origin.endsWith("://" + request.getHeader("Host"));
        return foreign && !HttpMethod.GET.equals(request.method());
    }

    private static void refuse(RoutingContext context, Refusal refusal) {
        context.request().resume();
        context.response()
                .setStatusCode(refusal.code().status())
                .putHeader("Content-Type", Problems.MEDIA_TYPE)
                .end(Buffer.buffer(Problems.body(refusal)));
    }
}
