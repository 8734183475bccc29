package dev.bobbin.cluster;

import dev.bobbin.job.Observation.Alive;
import dev.bobbin.job.Observation.Ended;
import dev.bobbin.job.Observation.Finding;
import dev.bobbin.job.Observation.Posted;

/** Where controllers run. Any call may throw {@link ClusterException}, after which its effect is unknown. */
public interface Cluster {
    /** True if resources are localised for the controller, and it or its child registers as a master. */
    boolean isYarn();

    /** A new application id. An unused one costs nothing. */
    String reserve(String user);

    /** {@link Posted}, or {@link Ended} for a refusal. Launching a known application again does nothing. */
    Finding launch(Launch launch);

    /** {@link Alive} or {@link Ended}. */
    Finding observe(Application application);

    /** Asks for the end, and answers as {@link #observe} does. Repeat it until that is {@link Ended}. */
    Finding kill(Application application);

    /** The launch name is the job and attempt, and the application's tag. */
    record Application(String launchName, String id, String user) {}
}
