package dev.bobbin.job;

/** A blob in the staging container. YARN refuses it unless the timestamp is exactly the blob's. */
public record StagedFile(String path, long size, long timestamp) {}
