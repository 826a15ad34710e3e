package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/**
 * Reads an open database.
 *
 * @param followsPointers false to get a payload's pointer, and not its value
 */
record RocksDbReader(
        RocksDB db, SegmentFiles files, Function<Exception, StoreException> unreadable, boolean followsPointers)
        implements StoreReader {
    RocksDbReader(RocksDB db, SegmentFiles files, Function<Exception, StoreException> unreadable) {
        this(db, files, unreadable, true);
    }

    /** The same rows, as RocksDB holds them. */
    StoreReader stored() {
        return new RocksDbReader(db, files, unreadable, false);
    }

    @Override
    public byte @Nullable [] get(Key key) {
        try (SegmentFiles.Reading reading = followsPointers ? files.beginReading() : null) {
            byte[] stored = db.get(key.bytes());
            return stored == null || reading == null ? stored : reading.valueOf(stored);
        } catch (RocksDBException | IOException e) {
            throw unreadable.apply(e);
        }
    }

    /** For a caller that knows that the segment cannot be deleted meanwhile. */
    byte[] valueOf(byte[] stored) {
        try (SegmentFiles.Reading reading = files.beginReading()) {
            return reading.valueOf(stored);
        } catch (IOException e) {
            throw unreadable.apply(e);
        }
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        // RocksDB must know the upper bound, or it steps over every deleted key beyond it.
        try (SegmentFiles.Reading reading = followsPointers ? files.beginReading() : null;
                Slice end = new Slice(to.bytes());
                ReadOptions bounded =
                        new ReadOptions().setIterateUpperBound(end).setFillCache(false);
                RocksIterator rows = db.newIterator(bounded)) {
            return new IteratorSnapshot(rows, reading, unreadable).scan(from, to, maxRows, maxBytes);
        } catch (IOException e) {
            throw unreadable.apply(e);
        }
    }

    /** As {@link Snapshots#atOneMoment}. */
    <T> T atOneMoment(Function<StoreReader, T> snapshotReader) {
        try (SegmentFiles.Reading reading = files.beginReading();
                ReadOptions uncached = new ReadOptions().setFillCache(false);
                RocksIterator rows = db.newIterator(uncached)) {
            reading.limitToPresentSegments();
            return snapshotReader.apply(new IteratorSnapshot(rows, reading, unreadable));
        } catch (IOException e) {
            throw unreadable.apply(e);
        }
    }
}
