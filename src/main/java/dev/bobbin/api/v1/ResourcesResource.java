package dev.bobbin.api.v1;

import static dev.bobbin.api.Json.reply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.Field;
import dev.bobbin.api.Json;
import dev.bobbin.gateway.Gateway;
import dev.bobbin.gateway.Resources;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;

/** Uploads, and the question which of them are needed. */
@Path("/v1/resources")
@RunOnVirtualThread
public class ResourcesResource {
    private final Resources resources;

    ResourcesResource(Gateway gateway) {
        this.resources = gateway.resources();
    }

    @POST
    @Path("missing")
    public Response missing(RoutingContext context, InputStream body) {
        String user = new Exchange(context).caller().user();
        Field hashes = Field.root(Json.read(body)).only(List.of("sha256")).get("sha256");
        List<String> asked = hashes.items(ResourceListReader.MOST_RESOURCES).stream()
                .map(ResourceListReader::hash)
                .toList();
        ObjectNode answer = Json.object();
        resources.missing(user, asked).forEach(answer.putArray("missing")::add);
        return reply(200, answer).build();
    }

    @PUT
    @Path("{sha256}")
    public Response upload(RoutingContext context, String sha256, InputStream body) {
        String user = new Exchange(context).caller().user();
        String hash = ResourceListReader.hash(Field.parameter("sha256", sha256));
        Resources.Upload upload = resources.upload(user, hash, body);
        ObjectNode answer =
                Json.object().put("sha256", hash).put("size", upload.file().size());
        return reply(upload.created() ? 201 : 200, answer).build();
    }
}
