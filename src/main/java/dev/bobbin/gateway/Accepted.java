package dev.bobbin.gateway;

import dev.bobbin.job.Job;

/** The job that a submit or a retry stands for. It is a replay if an earlier request made it. */
public record Accepted(Job job, boolean replay) {}
