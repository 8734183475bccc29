import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** An application master that runs worker.sh in one more container, with all of the job's resources. */
public final class WorkerMaster {
    public static void main(String[] arguments) throws Exception {
        YarnConfiguration configuration = new YarnConfiguration();
        AMRMClient<ContainerRequest> scheduler = AMRMClient.createAMRMClient();
        scheduler.init(configuration);
        scheduler.start();
        NMClient nodes = NMClient.createNMClient();
        nodes.init(configuration);
        nodes.start();

        scheduler.registerApplicationMaster("", -1, "");
        ContainerRequest request = new ContainerRequest(Resource.newInstance(128, 1), null, null, Priority.UNDEFINED);
        scheduler.addContainerRequest(request);
        ContainerStatus ended = null;
        while (ended == null) {
            Thread.sleep(100);
            AllocateResponse news = scheduler.allocate(0);
            for (Container worker : news.getAllocatedContainers()) {
                scheduler.removeContainerRequest(request);
                List<String> command = List.of("sh worker.sh");
                nodes.startContainer(
                        worker, ContainerLaunchContext.newInstance(resources(), Map.of(), command, null, null, null));
            }
            ended = news.getCompletedContainersStatuses().stream().findFirst().orElse(null);
        }
        System.out.println("The worker exited with " + ended.getExitStatus());
        scheduler.unregisterApplicationMaster(
                ended.getExitStatus() == 0 ? FinalApplicationStatus.SUCCEEDED : FinalApplicationStatus.FAILED, "", "");
        System.exit(0);
    }

    /** Each line of Bobbin's list has a name, a type, a URI, a size and a timestamp. */
    private static Map<String, LocalResource> resources() throws Exception {
        Map<String, LocalResource> resources = new HashMap<>();
        for (String line : Files.readAllLines(Path.of(System.getenv("BOBBIN_RESOURCES")))) {
            String[] fields = line.split("\t");
            resources.put(
                    fields[0],
                    LocalResource.newInstance(
                            URL.fromURI(URI.create(fields[2])),
                            fields[1].equals("archive") ? LocalResourceType.ARCHIVE : LocalResourceType.FILE,
                            LocalResourceVisibility.APPLICATION,
                            Long.parseLong(fields[3]),
                            Long.parseLong(fields[4])));
        }
        return resources;
    }
}
