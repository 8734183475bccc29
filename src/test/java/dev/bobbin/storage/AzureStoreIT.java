package dev.bobbin.storage;

import dev.bobbin.testing.LocalHadoop;
import org.junit.jupiter.api.Tag;

@Tag("roomy")
class AzureStoreIT extends BlobStoreContract {
    @Override
    BlobStore emptyStore() {
        return LocalHadoop.container(LocalHadoop.newContainerName());
    }
}
