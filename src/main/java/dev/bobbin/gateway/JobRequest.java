package dev.bobbin.gateway;

import dev.bobbin.job.JobSpec;
import java.util.Map;

/** A checked request, from any interface. */
public record JobRequest(JobSpec spec, Map<String, String> secretValues) {
    @Override
    public String toString() {
        return spec.toString();
    }
}
