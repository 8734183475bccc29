package dev.bobbin.api;

import dev.bobbin.gateway.Refusal;
import dev.bobbin.gateway.Refusal.Code;
import dev.bobbin.storage.StorageException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.ext.web.handler.HttpException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.Locale;
import org.jboss.logging.Logger;

/** Turns every failure into {@code application/problem+json}. */
@Provider
public final class Problems implements ExceptionMapper<Throwable> {
    static final String MEDIA_TYPE = "application/problem+json";

    private static final Logger LOG = Logger.getLogger(Problems.class);

    @Override
    public Response toResponse(Throwable failure) {
        Refusal refusal = refusal(failure);
        int status = refusal.code().status();
        return Response.status(status)
                .type(MEDIA_TYPE)
                .header("Retry-After", status == Code.BUSY.status() ? 1 : null)
                .entity(body(refusal))
                .build();
    }

    static byte[] body(Refusal refusal) {
        int status = refusal.code().status();
        return Json.bytes(Json.object()
                .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
                .put("status", status)
                .put("code", refusal.code().name().toLowerCase(Locale.ROOT))
                .put("detail", refusal.getMessage()));
    }

    private static Refusal refusal(Throwable failure) {
        return switch (failure) {
            case Refusal refusal -> refusal;
            case StorageException fault -> {
                LOG.warn(fault.getMessage());
                yield new Refusal(Code.STORAGE_UNAVAILABLE, String.valueOf(fault.getMessage()));
            }
            case HttpException undecodable ->
                new Refusal(Code.INVALID_REQUEST, "The query has a % that starts no escape; write %25");
            case WebApplicationException routing ->
                switch (routing.getResponse().getStatus()) {
                    case 404 -> new Refusal(Code.NOT_FOUND, "There is no such path; /q/openapi lists them");
                    case 405 -> new Refusal(Code.METHOD_NOT_ALLOWED, "This path does not take that method");
                    default -> new Refusal(Code.INVALID_REQUEST, String.valueOf(routing.getMessage()));
                };
            default -> {
                LOG.error("A request failed", failure);
                yield new Refusal(Code.INTERNAL_ERROR, "An internal error; the gateway's log has the cause");
            }
        };
    }
}
