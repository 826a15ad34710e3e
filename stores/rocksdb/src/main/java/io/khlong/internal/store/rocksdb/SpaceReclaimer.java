package io.khlong.internal.store.rocksdb;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Write;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;

/**
 * Returns the space of deleted rows in RocksDB's files once deleting has died down. RocksDB compacts only when new writes
 * push it to, so a drained or purged queue would otherwise keep its files for as long as the server is quiet. While the
 * disk is short of space it does not wait, and settles for less.
 */
final class SpaceReclaimer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SpaceReclaimer.class.getName());
    private static final long CHECK_EVERY_SECONDS = 5;
    private static final long BUSY_DELETES_PER_CHECK = 1_000;
    private static final long WORTHWHILE_BYTES = 4 << 20;

    /** Dead bytes are only estimated. However wrong that is, compactions take at most a tenth of the time. */
    private static final long REST_PER_COMPACTION_TIME = 10;

    /** Releases before the journal left payloads in blob files. Only a compaction finds out which of those are dead. */
    private static final long SURVEY_EVERY_MINUTES = 10;

    private final RocksDB db;
    private final DiskReserve disk;
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            .setExclusiveManualCompaction(false)
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-reclaim"));
    private final DeletedRanges deleted = new DeletedRanges();
    private long deadBytes;
    private long ticks;
    private long restUntilNanos = System.nanoTime();
    private long urgentRestUntilNanos = System.nanoTime();
    private boolean deletedSinceCompaction;
    private long nextSurveyNanos = System.nanoTime();
    private volatile boolean closing;

    SpaceReclaimer(RocksDB db, DiskReserve disk) {
        this.db = db;
        this.disk = disk;
        // After a restart, deletions are estimated from tombstones: each stands for itself and one deleted entry.
        List<LiveFileMetaData> files = db.getLiveFilesMetaData();
        long entries = files.stream().mapToLong(LiveFileMetaData::numEntries).sum();
        long deletions =
                files.stream().mapToLong(LiveFileMetaData::numDeletions).sum();
        long bytes = files.stream().mapToLong(LiveFileMetaData::size).sum();
        deadBytes = entries == 0 ? 0 : bytes / entries * deletions * 2;
        deletedSinceCompaction = deletions > 0;
        var unused = thread.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }

    private void tick() {
        if (++ticks % CHECK_EVERY_SECONDS == 0 || isUrgent()) {
            reclaimIfQuiet();
        }
    }

    private boolean isUrgent() {
        return disk.space().level() != Space.Level.AMPLE;
    }

    void committed(List<Write> writes) {
        deleted.note(writes);
    }

    synchronized void reclaimIfQuiet() {
        DeletedRanges.Recent recent = deleted.take();
        for (Write.DeleteRange range : recent.ranges()) {
            deadBytes += bytesInFiles(range);
        }
        deletedSinceCompaction |= recent.deletes() > 0;
        if (System.nanoTime() - (isUrgent() ? urgentRestUntilNanos : restUntilNanos) < 0) {
            return;
        }
        try {
            if (recent.deletes() < BUSY_DELETES_PER_CHECK || isUrgent()) {
                if (isCompactionWorthwhile()) {
                    Journal.flush(db, disk);
                    compact();
                }
                tidyBlobFiles();
            }
        } catch (RocksDBException e) {
            LOG.log(closing ? Level.DEBUG : Level.WARNING, "Cannot reclaim disk space: " + e.getMessage());
        }
    }

    /** A compaction rewrites all live rows, so it runs only when it may free a quarter as much as that. */
    private boolean isCompactionWorthwhile() throws RocksDBException {
        long tableBytes = db.getLongProperty("rocksdb.live-sst-files-size");
        boolean hasBlobs = blobBytes() >= Math.max(WORTHWHILE_BYTES, tableBytes / 4);
        if (isUrgent()) {
            return deadBytes > Math.min(tableBytes, disk.space().reserveBytes()) / 4
                    || (hasBlobs && deletedSinceCompaction)
                    || (deletedSinceCompaction && System.nanoTime() - nextSurveyNanos >= 0);
        }
        return deadBytes > Math.max(hasBlobs ? 0 : WORTHWHILE_BYTES, tableBytes / 4)
                || (hasBlobs && deletedSinceCompaction && System.nanoTime() - nextSurveyNanos >= 0);
    }

    /** A blob file is deleted once all of it is dead. This moves the survivors of those that are partly dead among the rows. */
    private void tidyBlobFiles() throws RocksDBException {
        long garbage = db.getLongProperty("rocksdb.live-blob-file-garbage-size");
        if (garbage >= Math.max(WORTHWHILE_BYTES, blobBytes() / (isUrgent() ? 10 : 2))) {
            disk.makeRoom();
            // Survivors are copied before their old files go, so only as many files are tidied as there is room for.
            collectBlobs(Math.min(1, disk.space().freeBytes() / 2.0 / Math.max(1, blobBytes() - garbage)));
            try {
                compact();
            } finally {
                collectBlobs(0);
            }
        }
    }

    /** Takes the share of the blob files, oldest first, that compactions are to empty. */
    private void collectBlobs(double share) throws RocksDBException {
        db.setOptions(MutableColumnFamilyOptions.builder()
                .setEnableBlobGarbageCollection(share > 0)
                .setBlobGarbageCollectionAgeCutoff(share)
                .build());
    }

    /** Compacts however little that frees, and empties all blob files. It is for a store that is about to be closed. */
    synchronized void rewriteEverything() throws RocksDBException {
        collectBlobs(1);
        Journal.flush(db, disk);
        try (CompactRangeOptions everything = new CompactRangeOptions()
                .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce)) {
            db.compactRange(db.getDefaultColumnFamily(), null, null, everything);
        }
    }

    private void compact() throws RocksDBException {
        long started = System.nanoTime();
        deadBytes = 0;
        deletedSinceCompaction = false;
        db.compactRange(db.getDefaultColumnFamily(), null, null, compaction);
        restUntilNanos = started + (System.nanoTime() - started) * REST_PER_COMPACTION_TIME;
        urgentRestUntilNanos = started + (System.nanoTime() - started) * 2;
        nextSurveyNanos = restUntilNanos + TimeUnit.MINUTES.toNanos(SURVEY_EVERY_MINUTES);
    }

    private long blobBytes() throws RocksDBException {
        return db.getLongProperty("rocksdb.live-blob-file-size");
    }

    private long bytesInFiles(Write.DeleteRange range) {
        try (Slice from = new Slice(range.from().bytes());
                Slice to = new Slice(range.to().bytes())) {
            return db.getApproximateSizes(List.of(new Range(from, to)), SizeApproximationFlag.INCLUDE_FILES)[0];
        }
    }

    @Override
    public void close() {
        closing = true;
        compaction.setCanceled(true);
        stop(thread);
        compaction.close();
    }

    /** Waits for a thread that uses the database. */
    static void stop(ExecutorService thread) {
        thread.shutdown();
        try {
            check(thread.awaitTermination(1, TimeUnit.MINUTES), "the store's background work ends");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while closing the store", e);
        }
    }
}
