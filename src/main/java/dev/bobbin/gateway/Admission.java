package dev.bobbin.gateway;

import dev.bobbin.cluster.Cluster;
import dev.bobbin.gateway.Documents.SlotDocument;
import dev.bobbin.job.Attempt;
import dev.bobbin.job.Job;
import dev.bobbin.storage.BlobStore;
import dev.bobbin.storage.Listing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Bounds the attempts that are on the cluster at once, across gateways. Each holds one numbered slot: a blob that names
 * it. The record says which slot is its own; the sweep frees any other.
 */
final class Admission {
    private static final String SLOTS = "slots/";

    private final BlobStore store;
    private final int limit;
    private final LauncherRoom launchers;

    /** A limit of 0 admits all, and costs no request. */
    Admission(BlobStore store, Cluster cluster, int limit) {
        this.launchers = new LauncherRoom(store, cluster);
        this.store = store;
        this.limit = limit;
    }

    LauncherRoom launchers() {
        return launchers;
    }

    boolean waitsForRoom(Attempt attempt) {
        String note = attempt.note();
        return note != null
                && attempt.placement() == null
                && !attempt.closed()
                && (note.equals(whyFull()) || note.startsWith(LauncherRoom.WAITING));
    }

    boolean needsSlot(Job job) {
        return limit > 0 && job.attempt().slot() == null;
    }

    String whyFull() {
        return "Waiting for one of " + limit + " slots (bobbin.admission.max-running).";
    }

    List<Integer> taken() {
        return Listing.of(store, SLOTS)
                .map(entry -> Integer.parseInt(entry.name().substring(SLOTS.length())))
                .toList();
    }

    /** Shuffled, so that racing gateways seldom want the same one. */
    List<Integer> free() {
        Set<Integer> taken = Set.copyOf(taken());
        List<Integer> free = new ArrayList<>(IntStream.range(0, limit)
                .filter(slot -> !taken.contains(slot))
                .boxed()
                .toList());
        Collections.shuffle(free);
        return free;
    }

    Optional<Integer> take(Job job, List<Integer> free) {
        byte[] content = Documents.write(holder(job));
        return free.stream()
                .filter(slot -> store.create(SLOTS + slot, content).isPresent())
                .findFirst();
    }

    Optional<SlotDocument> holder(int slot) {
        return store.read(SLOTS + slot).map(blob -> Documents.read(blob, SlotDocument.class));
    }

    static SlotDocument holder(Job job) {
        return new SlotDocument(job.id(), job.attempt().number());
    }

    /** Does nothing if the slot has passed to another attempt. */
    void release(int slot, SlotDocument holder) {
        store.read(SLOTS + slot)
                .filter(blob -> Documents.read(blob, SlotDocument.class).equals(holder))
                .ifPresent(blob -> store.delete(SLOTS + slot, blob.version().etag()));
    }
}
