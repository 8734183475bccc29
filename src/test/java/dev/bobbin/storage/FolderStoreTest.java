package dev.bobbin.storage;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends BlobStoreContract {
    @TempDir
    Path folder;

    @Override
    BlobStore emptyStore() {
        return new FolderStore(folder);
    }
}
