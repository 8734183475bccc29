package dev.bobbin.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Cluster.MasterShare;
import dev.bobbin.testing.Api;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueSharesTest {
    @Test
    void aCapacityQueueIsKnownByEachOfItsNamesAndKeepsRoomForTasks() throws IOException {
        String page = """
                {"scheduler": {"schedulerInfo": {"queueName": "root", "queues": {"queue": [
                  {"queueName": "data", "queues": {"queue": [
                    {"queueName": "etl", "queuePath": "root.data.etl", "AMResourceLimit": {"memory": 8192},
                     "userAMResourceLimit": {"memory": 2048}, "maxEffectiveCapacity": {"memory": 8192}}]}}]}}}}
                """;
        MasterShare share = new MasterShare(6144, 2048);
        assertThat(QueueShares.read(Api.JSON.readTree(page)))
                .isEqualTo(Map.of("root.data.etl", share, "data.etl", share, "etl", share));
    }

    @Test
    void aFairQueueThatHasNoShareYetIsUnknown() throws IOException {
        String page = """
                {"scheduler": {"schedulerInfo": {"rootQueue": {"queueName": "root", "childQueues": {"queue": [
                  {"queueName": "root.busy", "amMaxResources": {"memory": 4096}, "maxResources": {"memory": 16384}},
                  {"queueName": "root.idle", "amMaxResources": {"memory": 0}}]}}}}}
                """;
        assertThat(QueueShares.read(Api.JSON.readTree(page)))
                .containsOnlyKeys("root.busy", "busy")
                .containsValue(new MasterShare(4096, 4096));
    }
}
