package io.khlong.internal.store.rocksdb;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.store.Write;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;

/**
 * Returns the disk space of deleted data once deleting has died down. RocksDB compacts only when new writes push it to,
 * so a drained or purged queue would otherwise keep its files for as long as the server is quiet.
 */
final class SpaceReclaimer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SpaceReclaimer.class.getName());
    private static final long CHECK_EVERY_SECONDS = 5;
    private static final long BUSY_DELETES_PER_CHECK = 1_000;
    private static final long WORTHWHILE_BYTES = 4 << 20;

    /** Dead bytes are only estimated. However wrong that is, compactions take at most a tenth of the time. */
    private static final long REST_PER_COMPACTION_TIME = 10;

    private final RocksDB db;
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            .setExclusiveManualCompaction(false)
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "khlong-reclaim");
        daemon.setDaemon(true);
        return daemon;
    });
    private final DeletedRanges deleted = new DeletedRanges();
    private long deadBytes;
    private long restUntilNanos = System.nanoTime();
    private volatile boolean closing;

    SpaceReclaimer(RocksDB db) {
        this.db = db;
        // What an earlier process deleted is known only by its tombstones, each of which kills one more entry.
        List<LiveFileMetaData> files = db.getLiveFilesMetaData();
        long entries = files.stream().mapToLong(LiveFileMetaData::numEntries).sum();
        long deletions =
                files.stream().mapToLong(LiveFileMetaData::numDeletions).sum();
        long bytes = files.stream().mapToLong(LiveFileMetaData::size).sum();
        deadBytes = entries == 0 ? 0 : bytes / entries * deletions * 2;
        var unused = thread.scheduleWithFixedDelay(
                this::reclaimIfQuiet, CHECK_EVERY_SECONDS, CHECK_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    void committed(List<Write> writes) {
        deleted.note(writes);
    }

    synchronized void reclaimIfQuiet() {
        DeletedRanges.Recent recent = deleted.take();
        for (Write.DeleteRange range : recent.ranges()) {
            deadBytes += bytesInFiles(range);
        }
        try {
            if (recent.deletes() < BUSY_DELETES_PER_CHECK) {
                reclaim(recent.deletes() > 0);
            }
        } catch (RocksDBException e) {
            LOG.log(closing ? Level.DEBUG : Level.WARNING, "Cannot reclaim disk space: " + e.getMessage());
        }
    }

    private void reclaim(boolean stillDeleting) throws RocksDBException {
        // A compaction rewrites what is live, so it waits until a quarter is dead.
        boolean compact = deadBytes >= Math.max(WORTHWHILE_BYTES, db.getLongProperty("rocksdb.live-sst-files-size") / 4)
                && System.nanoTime() - restUntilNanos >= 0;
        // A flush drops whatever was deleted while still in memory, and the write-ahead log with it.
        boolean flush = (stillDeleting || db.getLongProperty("rocksdb.num-deletes-active-mem-table") > 0)
                && db.getLongProperty("rocksdb.cur-size-active-mem-table") >= WORTHWHILE_BYTES;
        if (compact || flush) {
            try (FlushOptions andWait = new FlushOptions().setWaitForFlush(true)) {
                db.flush(andWait);
            }
        }
        if (compact) {
            long started = System.nanoTime();
            deadBytes = 0;
            db.compactRange(db.getDefaultColumnFamily(), null, null, compaction);
            restUntilNanos = started + (System.nanoTime() - started) * REST_PER_COMPACTION_TIME;
        }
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
        thread.shutdown();
        try {
            check(thread.awaitTermination(1, TimeUnit.MINUTES), "a cancelled compaction ends");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while closing the store", e);
        }
        compaction.close();
    }
}
