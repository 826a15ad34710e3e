package io.khlong.internal.store.rocksdb;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.store.Write;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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
    private static final long WORTHWHILE_BYTES = 8 << 20;

    private final RocksDB db;
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            .setExclusiveManualCompaction(false)
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "khlong-reclaim");
        daemon.setDaemon(true);
        return daemon;
    });
    private final AtomicLong recentDeletes = new AtomicLong();
    private final ConcurrentLinkedQueue<Write.DeleteRange> recentRanges = new ConcurrentLinkedQueue<>();
    private boolean deletedSinceReclaim = true;
    private long rangeDeletedBytes;
    private volatile boolean closing;

    SpaceReclaimer(RocksDB db) {
        this.db = db;
        var unused = thread.scheduleWithFixedDelay(
                this::reclaimIfQuiet, CHECK_EVERY_SECONDS, CHECK_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    void keyDeleted() {
        recentDeletes.incrementAndGet();
    }

    void rangeDeleted(Write.DeleteRange range) {
        recentRanges.add(range);
        recentDeletes.incrementAndGet();
    }

    synchronized void reclaimIfQuiet() {
        for (Write.DeleteRange range = recentRanges.poll(); range != null; range = recentRanges.poll()) {
            rangeDeletedBytes += bytesOnDisk(range);
        }
        long deletes = recentDeletes.getAndSet(0);
        deletedSinceReclaim |= deletes > 0;
        if (deletedSinceReclaim && deletes < BUSY_DELETES_PER_CHECK) {
            deletedSinceReclaim = false;
            try {
                reclaim();
            } catch (RocksDBException e) {
                LOG.log(closing ? Level.DEBUG : Level.WARNING, "Cannot reclaim disk space: " + e.getMessage());
            }
        }
    }

    private void reclaim() throws RocksDBException {
        long inFiles = db.getLongProperty("rocksdb.live-sst-files-size");
        if (inFiles + db.getLongProperty("rocksdb.cur-size-all-mem-tables") < WORTHWHILE_BYTES) {
            return;
        }
        try (FlushOptions andWait = new FlushOptions().setWaitForFlush(true)) {
            db.flush(andWait);
        }
        long entries = 0;
        long deletions = 0;
        for (LiveFileMetaData file : db.getLiveFilesMetaData()) {
            entries += file.numEntries();
            deletions += file.numDeletions();
        }
        // A compaction rewrites what is live, so it waits until about a quarter is dead. A deletion kills two entries.
        if (deletions * 8 > entries || rangeDeletedBytes * 4 > inFiles) {
            rangeDeletedBytes = 0;
            db.compactRange(db.getDefaultColumnFamily(), null, null, compaction);
        }
    }

    private long bytesOnDisk(Write.DeleteRange range) {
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
