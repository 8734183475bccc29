package dev.bobbin.storage;

import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.vertx.VertxHttpClientBuilder;
import com.azure.storage.blob.BlobServiceAsyncClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import java.time.Duration;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** A storage account, and how the cluster addresses its containers. */
public final class AzureAccount {
    // High enough that requests stuck on one blob leave connections for the others.
    private static final int CONNECTIONS = 1024;
    private static final int TRIES = 3;

    private final BlobServiceAsyncClient service;
    private final String clusterUri;
    private final Duration deadline;

    /** The cluster URI holds {@code {container}}. Without one, the cluster is taken to use ABFS over TLS. */
    public AzureAccount(Vertx vertx, String connectionString, Optional<String> clusterUri, Duration deadline) {
        int deadlineMillis = Math.toIntExact(deadline.toMillis());
        service = new BlobServiceClientBuilder()
                .connectionString(connectionString)
                .httpClient(new VertxHttpClientBuilder()
                        .vertx(vertx)
                        .responseTimeout(deadline)
                        .httpClientOptions(new HttpClientOptions()
                                .setMaxPoolSize(CONNECTIONS)
                                .setKeepAliveTimeout(4)
                                .setConnectTimeout(deadlineMillis))
                        .build())
                .addPolicy(AzureAccount::readWhole)
                .retryOptions(new RequestRetryOptions(
                        RetryPolicyType.EXPONENTIAL, TRIES, null, Duration.ofMillis(100), Duration.ofSeconds(1), null))
                .buildAsyncClient();
        this.clusterUri =
                clusterUri.orElse("abfss://{container}@" + service.getAccountName() + ".dfs.core.windows.net");
        this.deadline = deadline;
    }

    /** The SDK closes a streamed reply before it retries, which breaks in its Vert.x transport. No read here is large. */
    private static Mono<HttpResponse> readWhole(HttpPipelineCallContext call, HttpPipelineNextPolicy next) {
        call.setData("azure-eagerly-read-response", true);
        return next.process();
    }

    public String name() {
        return service.getAccountName();
    }

    public AzureStore container(String name) {
        return new AzureStore(
                service.getBlobContainerAsyncClient(name), clusterUri.replace("{container}", name), deadline);
    }
}
