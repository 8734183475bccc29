package dev.bobbin.api.v1;

import static dev.bobbin.api.Json.reply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.gateway.FileSets;
import dev.bobbin.gateway.Gateway;
import dev.bobbin.gateway.Refusal;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Makes one resource of many uploads. */
@Path("/v1/file-sets")
@RunOnVirtualThread
public class FileSetsResource {
    private static final int MOST_BYTES = 8 << 20;
    /** What the smallest request counts for, so that their number is bounded too. */
    private static final int LEAST_BYTES = 256 << 10;

    // Heap and reads both grow with a request's length. There is room for the largest and some small ones beside it.
    private final Semaphore room = new Semaphore(MOST_BYTES + 16 * LEAST_BYTES);
    private final FileSets fileSets;

    FileSetsResource(Gateway gateway) {
        this.fileSets = gateway.resources().fileSets();
    }

    @POST
    public Response make(RoutingContext context, InputStream body) {
        String user = new Exchange(context).caller().user();
        String length = context.request().getHeader("Content-Length");
        int bytes = length == null ? MOST_BYTES : Math.clamp(Long.parseLong(length), LEAST_BYTES, MOST_BYTES);
        if (!room.tryAcquire(bytes)) {
            throw new Refusal(Refusal.Code.BUSY, "Too many file sets are being made at once. Repeat the request");
        }
        try {
            return answer(user, body);
        } finally {
            room.release(bytes);
        }
    }

    private Response answer(String user, InputStream body) {
        Field request = Field.root(Json.read(Json.body(body, MOST_BYTES))).only(List.of("files"));
        FileSets.Answer made = fileSets.make(user, ResourceListReader.members(request.get("files")));
        ObjectNode answer = Json.object().put("sha256", made.sha256());
        made.missing().forEach(answer.putArray("missing")::add);
        return reply(200, answer).build();
    }
}
