package dev.bobbin.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.gateway.Bundled;

class LocalClusterTest extends ClusterContract {
    @Override
    Cluster cluster() {
        return new LocalCluster(folder, LAYOUT, new String(Bundled.read("local-container.sh"), UTF_8));
    }
}
