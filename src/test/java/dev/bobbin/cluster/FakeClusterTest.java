package dev.bobbin.cluster;

import dev.bobbin.job.Ending;
import dev.bobbin.testing.FakeCluster;

class FakeClusterTest extends ClusterContract {
    @Override
    Cluster cluster() {
        return new FakeCluster();
    }

    @Override
    void scriptExits(Launch launch) {
        ((FakeCluster) cluster).end(launch, Ending.of(Ending.Kind.FAILED, "no driver for abfs"));
    }
}
