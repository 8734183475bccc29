package dev.bobbin.api.v1;

import dev.bobbin.api.Bulkheads;
import dev.bobbin.api.Json;
import dev.bobbin.gateway.Caller;
import dev.bobbin.gateway.Gateway;
import dev.bobbin.gateway.PlanDocument;
import dev.bobbin.gateway.Runs;
import dev.bobbin.incremental.Terms;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;

/** Dry runs. A plan costs listings, so it counts as a list. */
@Path("/v1/plans")
@RunOnVirtualThread
public class PlansResource {
    private final Runs runs;
    private final Bulkheads bulkheads;

    PlansResource(Gateway gateway, Bulkheads bulkheads) {
        this.runs = gateway.runs();
        this.bulkheads = bulkheads;
    }

    @POST
    public Response plan(RoutingContext context, InputStream body) {
        Caller caller = new Exchange(context).caller();
        Terms terms = RunReader.terms(Json.read(body));
        return Response.ok(
                        bulkheads.list().call(() -> PlanDocument.of(runs.plan(caller, terms), null)),
                        MediaType.APPLICATION_JSON)
                .build();
    }
}
