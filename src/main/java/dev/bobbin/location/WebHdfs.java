package dev.bobbin.location;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.ClusterException;
import dev.bobbin.cluster.HttpCalls;
import dev.bobbin.storage.StorageException;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One HDFS, through whichever of its NameNodes is active. Each call is made as a user, whose rights HDFS checks. */
public final class WebHdfs {
    private final HttpCalls http;
    private final List<String> urls;
    private final Address fileSystem;
    private final AtomicReference<String> active;

    /** The file system is its name in the cluster's paths, such as {@code hdfs://warehouse}. */
    public WebHdfs(HttpCalls http, List<String> urls, Address fileSystem) {
        this.http = http;
        this.urls = urls.stream().map(url -> StringUtils.stripEnd(url, "/")).toList();
        this.fileSystem = fileSystem;
        active = new AtomicReference<>(this.urls.getFirst());
    }

    /** Empty if it is of another file system. Jobs get the full name, whatever the cluster's default is. */
    Optional<Address> qualified(Address address) {
        return Optional.of(new Address(fileSystem.scheme(), fileSystem.authority(), address.folder()))
                .filter(full ->
                        address.authority().isEmpty() || address.authority().equalsIgnoreCase(full.authority()));
    }

    /** Empty if there is no such file. The operation may be followed by encoded parameters, named in lower case, or HDFS leaves them encoded. */
    Optional<JsonNode> call(String user, HttpMethod method, String path, String operation) {
        String request =
                "/webhdfs/v1/" + encode(path).replace("%2F", "/") + "?user.name=" + encode(user) + "&op=" + operation;
        StorageException failure = new StorageException("No NameNode is active");
        for (String url :
                Stream.concat(Stream.of(active.get()), urls.stream()).distinct().toList()) {
            try {
                Optional<byte[]> body = send(method, url + request, new byte[0]);
                active.set(url);
                return body.map(json -> HttpCalls.json(new String(json, UTF_8)));
            } catch (StorageException e) {
                failure = e;
            }
        }
        throw failure;
    }

    /** Asks the NameNode which DataNode takes or gives the bytes, and then that one. */
    Optional<byte[]> transfer(String user, HttpMethod method, String path, String operation, byte[] content) {
        return call(user, method, path, operation + "&noredirect=true")
                .flatMap(answer -> send(method, escaped(answer.path("Location").asText()), content));
    }

    /** The NameNode leaves a path's plus signs and non-ASCII letters as they are, which a DataNode may misread. */
    private static String escaped(String location) {
        String ascii = URI.create(location).toASCIIString();
        return StringUtils.substringBefore(ascii, "?").replace("+", "%2B") + "?"
                + StringUtils.substringAfter(ascii, "?");
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private Optional<byte[]> send(HttpMethod method, String url, byte[] content) {
        HttpCalls.Reply reply;
        try {
            reply = http.send(method, url, "application/octet-stream", content);
        } catch (ExecutionException | TimeoutException | ClusterException e) {
            throw new StorageException("WebHDFS is out of reach, or did not answer in time", e);
        }
        if (reply.status() < 300) {
            return Optional.of(reply.body().getBytes());
        }
        JsonNode error = HttpCalls.json(reply.body().toString(UTF_8)).path("RemoteException");
        String kind = error.path("exception").asText();
        String words = StringUtils.left(
                error.path("message").asText().lines().findFirst().orElse(""), 500);
        if (kind.equals("FileNotFoundException")) {
            return Optional.empty();
        }
        if (kind.equals("AccessControlException")) {
            throw Denied.forbidden("HDFS refused: " + words);
        }
        throw new StorageException(("WebHDFS answered " + reply.status() + " " + kind + " " + words).strip());
    }
}
