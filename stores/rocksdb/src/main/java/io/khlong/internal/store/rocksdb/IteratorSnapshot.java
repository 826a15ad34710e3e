package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * The database as it was when an iterator was made. An iterator keeps the files that it reads until it is closed. One of
 * RocksDB's own snapshots would instead make compactions carry deleted data along, which would outlast the reading.
 *
 * @param payloads null to leave pointers as they are
 */
record IteratorSnapshot(
        RocksIterator rows, SegmentFiles.@Nullable Reading payloads, Function<Exception, StoreException> unreadable)
        implements StoreReader {
    @Override
    public byte @Nullable [] get(Key key) {
        List<Scan.Row> found = scan(key, key.successor(), 1, 1).rows();
        return found.isEmpty() ? null : found.get(0).value();
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        try {
            for (rows.seek(from.bytes()); rows.isValid(); rows.next()) {
                Key key = Key.wrap(rows.key());
                if (key.compareTo(to) >= 0
                        || !collector.add(key, payloads == null ? rows.value() : payloads.valueOf(rows.value()))) {
                    break;
                }
            }
            rows.status();
            return collector.finish();
        } catch (RocksDBException | IOException e) {
            throw unreadable.apply(e);
        }
    }
}
