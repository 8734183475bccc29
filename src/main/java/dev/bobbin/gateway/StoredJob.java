package dev.bobbin.gateway;

import dev.bobbin.job.Job;

/** A record as it was read, with the ETag on which a change to it is conditional. */
record StoredJob(Job job, String etag) {}
