package dev.bobbin.gateway;

import dev.bobbin.gateway.Documents.JobDocument;
import dev.bobbin.job.Job;
import dev.bobbin.job.JobId;
import dev.bobbin.job.Ticket;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.StorageException;
import java.util.Optional;

/** The job records. One is never deleted or overwritten blindly, so an id is never used twice. */
final class JobRecords {
    private final BlobStore store;

    JobRecords(BlobStore store) {
        this.store = store;
    }

    Optional<StoredJob> read(JobId id) {
        return store.read(name(id))
                .flatMap(blob -> Optional.ofNullable(
                                Documents.read(blob, JobDocument.class).job())
                        .map(job -> new StoredJob(job, blob.version().etag())));
    }

    /** Empty also if another job has the ticket's id. */
    Optional<StoredJob> read(Ticket ticket) {
        return read(ticket.id()).filter(stored -> stored.job().origin().ticket().equals(ticket));
    }

    StoredJob reread(JobId id) {
        return read(id).orElseThrow(() -> new StorageException("The record of " + id + " has disappeared"));
    }

    Optional<StoredJob> create(Job job) {
        return store.create(name(job.id()), Documents.write(new JobDocument(job)))
                .map(version -> new StoredJob(job, version.etag()));
    }

    Optional<StoredJob> replace(StoredJob old, Job job) {
        return store.replace(name(job.id()), Documents.write(new JobDocument(job)), old.etag())
                .map(version -> new StoredJob(job, version.etag()));
    }

    /** Afterwards the name is taken for good, by a tombstone or by a record that came first. */
    void bury(JobId id) {
        store.create(name(id), Documents.write(new JobDocument(null)));
    }

    private static String name(JobId id) {
        return "jobs/" + id;
    }
}
