package dev.bobbin.storage;

import dev.bobbin.testing.MemoryStore;
import java.time.Clock;

class MemoryStoreTest extends BlobStoreContract {
    @Override
    BlobStore emptyStore() {
        return new MemoryStore(Clock.systemUTC());
    }
}
