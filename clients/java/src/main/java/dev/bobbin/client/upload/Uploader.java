package dev.bobbin.client.upload;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.BobbinException;
import dev.bobbin.client.Call;
import dev.bobbin.client.Transport;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns local files into a job's resources, and sends only those that the gateway lacks. */
public final class Uploader {
    private static final int HASHES_PER_CALL = 1000;

    private final Transport transport;
    private final UploadListener listener;

    public Uploader(Transport transport, UploadListener listener) {
        this.transport = transport;
        this.listener = listener;
    }

    /** Gives, for each, the entries that stand for it in a job's {@code resources}. */
    public Map<LocalResource, List<ObjectNode>> upload(Collection<LocalResource> resources) {
        Map<LocalResource, List<ObjectNode>> entries = new LinkedHashMap<>();
        Map<String, Path> byHash = new LinkedHashMap<>();
        try {
            for (LocalResource resource : resources) {
                entries.put(resource, describe(resource, byHash));
            }
            send(missing(byHash));
        } catch (IOException | UncheckedIOException e) {
            throw new BobbinException("Cannot read a resource: " + e, e);
        }
        return entries;
    }

    private static List<ObjectNode> describe(LocalResource resource, Map<String, Path> byHash) throws IOException {
        if (!Files.exists(resource.path)) {
            throw new BobbinException("There is no file " + resource.path);
        }
        Path root = resource.path.toRealPath();
        List<ObjectNode> entries = new ArrayList<>();
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().collect(Collectors.toList())) {
                String hash = hash(file);
                String below = root.relativize(file).toString().replace(File.separatorChar, '/');
                byHash.put(hash, file);
                entries.add(JsonNodeFactory.instance
                        .objectNode()
                        .put("name", below.isEmpty() ? resource.name : resource.name + "/" + below)
                        .put("type", resource.isArchive ? "archive" : "file")
                        .put("sha256", hash));
            }
        }
        return entries;
    }

    private Map<String, Path> missing(Map<String, Path> byHash) {
        List<String> hashes = List.copyOf(byHash.keySet());
        Set<String> wanted = new HashSet<>();
        for (int from = 0; from < hashes.size(); from += HASHES_PER_CALL) {
            ObjectNode question = JsonNodeFactory.instance.objectNode();
            hashes.subList(from, Math.min(hashes.size(), from + HASHES_PER_CALL)).forEach(question.putArray("sha256")::add);
            transport.json(Call.to("POST", "v1", "resources", "missing").json(question))
                    .path("missing")
                    .forEach(hash -> wanted.add(hash.asText()));
        }
        Map<String, Path> missing = new LinkedHashMap<>(byHash);
        missing.keySet().retainAll(wanted);
        return missing;
    }

    private void send(Map<String, Path> files) throws IOException {
        long total = files.values().stream().mapToLong(file -> file.toFile().length()).sum();
        long done = 0;
        for (Map.Entry<String, Path> file : files.entrySet()) {
            long before = done;
            BodyPublisher bytes = BodyPublishers.ofFile(file.getValue());
            transport.json(Call.to("PUT", "v1", "resources", file.getKey())
                    .upload(bytes, sent -> listener.progress(before + sent, total)));
            done += bytes.contentLength();
        }
    }

    private static String hash(Path file) throws IOException {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return String.format("%064x", new BigInteger(1, in.getMessageDigest().digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
