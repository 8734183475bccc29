package dev.bobbin.job;

import java.time.Instant;

/** What owns jobs: a workflow or an incremental run. */
public interface Group {
    String id();

    String user();

    Instant createdAt();
}
