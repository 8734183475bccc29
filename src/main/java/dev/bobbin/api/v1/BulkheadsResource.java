package dev.bobbin.api.v1;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Bulkheads;
import dev.bobbin.api.Json;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** How busy this process is. It has no bulkhead, so it answers when they are all full. */
@Path("/v1/bulkheads")
@RunOnVirtualThread
public class BulkheadsResource {
    private final Bulkheads bulkheads;

    BulkheadsResource(Bulkheads bulkheads) {
        this.bulkheads = bulkheads;
    }

    @GET
    public Response read(RoutingContext context) {
        new Exchange(context).caller();
        ObjectNode answer = Json.object();
        ArrayNode loads = answer.putArray("bulkheads");
        for (Bulkheads.Load load : bulkheads.loads()) {
            loads.addObject()
                    .put("operation", load.operation())
                    .put("limit", load.limit() > 0 ? Integer.valueOf(load.limit()) : null)
                    .put("timeout", JobViews.span(load.timeout()))
                    .put("active", load.active())
                    .put("peak", load.peak())
                    .put("admitted", load.admitted())
                    .put("refused", load.refused())
                    .put("timedOut", load.timedOut());
        }
        return Json.reply(200, answer).header("Cache-Control", "no-store").build();
    }
}
