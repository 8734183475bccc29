package dev.bobbin.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The next record, which must be stored before the step is taken.
 *
 * @param lookAgainAt when time alone will change the decision, if that is known
 */
public record Decision(Job job, Step step, @Nullable Instant lookAgainAt) {}
