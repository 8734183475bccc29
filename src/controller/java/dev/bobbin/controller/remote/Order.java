package dev.bobbin.controller.remote;

import dev.bobbin.protocol.Names;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;

/** Turns what the gateway would have posted to the ResourceManager into the same submission for hadoop-client. */
final class Order {
    private static final String MASTER = "/am-container-spec";

    private final Properties byPointer;

    Order(Properties byPointer) {
        this.byPointer = byPointer;
    }

    void fill(ApplicationSubmissionContext submission) throws IOException {
        submission.setApplicationName(text("/application-name"));
        submission.setApplicationType(text("/application-type"));
        submission.setApplicationTags(Collections.singleton(text("/application-tags/tag/0")));
        submission.setQueue(text("/queue"));
        submission.setPriority(Priority.newInstance(number("/priority")));
        submission.setMaxAppAttempts(number("/max-app-attempts"));
        submission.setResource(Resource.newInstance(number("/resource/memory"), number("/resource/vCores")));
        Map<String, String> environment = entries(MASTER + "/environment", this::text);
        environment.put(Names.APPLICATION_ID, submission.getApplicationId().toString());
        submission.setAMContainerSpec(ContainerLaunchContext.newInstance(
                entries(MASTER + "/local-resources", this::file),
                environment,
                Collections.singletonList(text(MASTER + "/commands/command")),
                null,
                credentials(),
                null));
    }

    private LocalResource file(String pointer) {
        return LocalResource.newInstance(
                URL.fromURI(URI.create(text(pointer + "/resource"))),
                LocalResourceType.valueOf(text(pointer + "/type")),
                LocalResourceVisibility.valueOf(text(pointer + "/visibility")),
                Long.parseLong(text(pointer + "/size")),
                Long.parseLong(text(pointer + "/timestamp")));
    }

    private ByteBuffer credentials() throws IOException {
        Credentials credentials = new Credentials();
        entries(MASTER + "/credentials/secrets", this::text)
                .forEach((name, value) -> credentials.addSecretKey(
                        new Text(name), Base64.getDecoder().decode(value)));
        DataOutputBuffer bytes = new DataOutputBuffer();
        credentials.writeTokenStorageToStream(bytes);
        return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
    }

    private <T> Map<String, T> entries(String pointer, Function<String, T> value) {
        Map<String, T> entries = new HashMap<>();
        for (int i = 0; byPointer.containsKey(pointer + "/entry/" + i + "/key"); i++) {
            entries.put(text(pointer + "/entry/" + i + "/key"), value.apply(pointer + "/entry/" + i + "/value"));
        }
        return entries;
    }

    private int number(String pointer) {
        return Integer.parseInt(text(pointer));
    }

    private String text(String pointer) {
        return Objects.requireNonNull(byPointer.getProperty(pointer), pointer);
    }
}
