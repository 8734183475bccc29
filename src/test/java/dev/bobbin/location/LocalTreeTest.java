package dev.bobbin.location;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalTreeTest extends TreeContract {
    @TempDir
    Path root;

    @Override
    Tree tree(String folder) {
        return new LocalTree(Address.of("file://" + root + "/" + folder));
    }
}
