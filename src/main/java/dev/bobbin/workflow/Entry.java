package dev.bobbin.workflow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a workflow's record: its standing, and the jobs that changed. The first entry, and a snapshot, have the
 * charter and every job.
 */
public record Entry(long revision, @Nullable Charter charter, Standing standing, List<Node> nodes) {}
