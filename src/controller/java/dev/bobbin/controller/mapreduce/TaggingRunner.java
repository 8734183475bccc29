package dev.bobbin.controller.mapreduce;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;

/** Submits to YARN with the job's tag, whatever the program has done to its configuration. */
class TaggingRunner extends YARNRunner {
    private final JobNotes notes = new JobNotes(this);
    private final String tag;

    TaggingRunner(Configuration conf, String tag) {
        super(conf);
        this.tag = tag;
    }

    @Override
    public ApplicationSubmissionContext createApplicationSubmissionContext(
            Configuration conf, String submitDir, Credentials credentials) throws IOException {
        ApplicationSubmissionContext context = super.createApplicationSubmissionContext(conf, submitDir, credentials);
        Set<String> tags = new HashSet<>(context.getApplicationTags());
        tags.add(tag);
        context.setApplicationTags(tags);
        return context;
    }

    @Override
    public JobStatus getJobStatus(JobID id) throws IOException, InterruptedException {
        return notes.take(id.toString().replaceFirst("job", "application"), super.getJobStatus(id));
    }
}
