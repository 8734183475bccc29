package dev.bobbin.api;

import dev.bobbin.job.Activity;
import dev.bobbin.job.Attempt;
import dev.bobbin.job.Job;
import dev.bobbin.job.State;
import java.util.Optional;

/** What a job has done so far, for interfaces that know of no attempts. */
public final class Attempted {
    private Attempted() {}

    /** The attempt whose output stands for the job's. */
    public static Attempt lastStarted(Job job) {
        return job.attempts().reversed().stream()
                .filter(attempt -> attempt.activity() != null)
                .findFirst()
                .orElse(job.attempt());
    }

    public static Optional<Double> progress(Job job) {
        return job.state() == State.SUCCESS
                ? Optional.of(1.0)
                : Optional.ofNullable(job.attempt().activity()).map(Activity::progress);
    }
}
