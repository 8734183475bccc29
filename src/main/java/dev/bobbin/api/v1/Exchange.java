package dev.bobbin.api.v1;

import dev.bobbin.api.AuthenticationFilter;
import dev.bobbin.api.Field;
import dev.bobbin.gateway.Caller;
import dev.bobbin.gateway.Refusal;
import dev.bobbin.job.JobId;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;

/** One request's caller, parameters and headers. */
final class Exchange {
    /** Inside the 230 s after which Azure's front end drops a silent request. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(200);

    private final RoutingContext context;

    /** Refuses any other query parameter than these, since a misspelt filter would give a wrong answer. */
    Exchange(RoutingContext context, String... parameters) {
        this.context = context;
        List<String> known = List.of(parameters);
        for (String name : context.queryParams().names()) {
            if (!known.contains(name)) {
                throw Field.parameter(name, "").invalid("unknown parameter. " + Field.suggestion(name, known));
            }
        }
    }

    Caller caller() {
        return AuthenticationFilter.caller(context);
    }

    Field parameter(String name) {
        return Field.parameter(name, context.queryParams().get(name));
    }

    List<Field> parameters(String name) {
        return context.queryParams().getAll(name).stream()
                .map(value -> Field.parameter(name, value))
                .toList();
    }

    boolean flag(String name) {
        return parameter(name).optional(Field::flag).orElse(false);
    }

    Field header(String name) {
        return Field.parameter(name, context.request().getHeader(name));
    }

    Duration waitLimit() {
        Duration asked = parameter("wait").optional(Field::duration).orElse(Duration.ZERO);
        return asked.compareTo(LONGEST_WAIT) < 0 ? asked : LONGEST_WAIT;
    }

    static JobId jobId(String text) {
        return JobId.parse(text)
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.NOT_FOUND, "There is no such job; an id looks like job_1798761600_0042"));
    }
}
