package io.khlong.internal.store.rocksdb;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;

/** RocksDB's settings, for data that is mostly deleted soon after it is written, within a fixed memory budget. */
final class Tuning implements AutoCloseable {
    private static final long MIB = 1 << 20;

    /** Filters come first: a deduplication lookup whose filter has been evicted must leave the event loop to read it. */
    private final LRUCache blockCache = new LRUCache(64 * MIB, 2, false, 0.9);

    private final BloomFilter filter = new BloomFilter(14);
    private final Options options;

    /** The sizes of the files follow that of the write buffer. */
    Tuning(long writeBufferBytes) {
        options = new Options()
                .setCreateIfMissing(true)
                // Only a release before the journal wrote to RocksDB's own log. Damage there must stop the start.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                // A full disk must not hold up a stop.
                .setAvoidFlushDuringShutdown(true)
                .setWriteBufferSize(writeBufferBytes)
                .setMaxWriteBufferNumber(3)
                .setAllowConcurrentMemtableWrite(false)
                // The filters let mayContain say no to a new deduplication id without a search.
                .setMemtablePrefixBloomSizeRatio(0.05)
                .setMemtableWholeKeyFiltering(true)
                // Each range deletion in memory slows every seek.
                .setMemtableMaxRangeDeletions(100)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                // A flush holds few live keys but spans them all, so every compaction of flushes rewrites the first
                // level.
                .setMaxBytesForLevelBase(writeBufferBytes / 2)
                .setTargetFileSizeBase(writeBufferBytes / 4)
                // A compaction needs as much free space as it reads, and must fit in the disk's reserve.
                .setMaxCompactionBytes(5 * writeBufferBytes)
                .setTargetFileSizeMultiplier(2)
                // A file that is written out all at once holds up the commits that sync behind it.
                .setBytesPerSync(MIB)
                .setMaxOpenFiles(512)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setMaxLogFileSize(MIB)
                .setStatsDumpPeriodSec(0)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(blockCache)
                        .setBlockSize(16 << 10)
                        .setFilterPolicy(filter)
                        .setCacheIndexAndFilterBlocks(true)
                        .setPinL0FilterAndIndexBlocksInCache(true));
    }

    Options options() {
        return options;
    }

    @Override
    public void close() {
        options.close();
        filter.close();
        blockCache.close();
    }
}
