package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A store that cannot be written, with what its journal has beyond RocksDB's files laid over them in memory. */
final class UnflushedReader implements StoreReader, JournalScan.Listener {
    private final RocksDbReader flushed;
    private final long flushedEnd;

    /** As RocksDB would hold them. */
    private final NavigableMap<Key, byte[]> rows = new TreeMap<>();

    /** The end of each range of flushed rows that is deleted or replaced, by its start. No two overlap. */
    private final NavigableMap<Key, Key> hidden = new TreeMap<>();

    UnflushedReader(RocksDbReader flushed, Checkpoint checkpoint) {
        this.flushed = flushed;
        this.flushedEnd = checkpoint.end();
    }

    @Override
    public void commit(JournalRecord record) {
        if (record.end() <= flushedEnd) {
            return;
        }
        for (Write write : record.writes()) {
            if (write instanceof Write.Put put) {
                rows.put(put.key(), put.value());
            } else if (write instanceof Write.Delete delete) {
                hide(delete.key(), delete.key().successor());
            } else if (write instanceof Write.DeleteRange range) {
                hide(range.from(), range.to());
            } else {
                throw write.unhandled();
            }
        }
    }

    private void hide(Key from, Key to) {
        if (from.compareTo(to) < 0) {
            rows.subMap(from, to).clear();
            Key end = firstShownFrom(to);
            Key start = isHidden(from) ? requireNonNull(hidden.floorKey(from)) : from;
            hidden.subMap(start, end).clear();
            hidden.put(start, end);
        }
    }

    private boolean isHidden(Key key) {
        return !firstShownFrom(key).equals(key);
    }

    /** The key itself, or the end of the hidden range that it is in. */
    private Key firstShownFrom(Key key) {
        Map.Entry<Key, Key> range = hidden.floorEntry(key);
        return range != null && key.compareTo(range.getValue()) < 0 ? range.getValue() : key;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        byte[] stored = rows.get(key);
        if (stored != null) {
            return flushed.valueOf(stored);
        }
        return isHidden(key) ? null : flushed.get(key);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        for (Key at = from; at.compareTo(to) < 0; ) {
            Scan below = flushed.stored().scan(firstShownFrom(at), to, maxRows, maxBytes);
            Key end = requireNonNullElse(below.resumeAt(), to);
            NavigableMap<Key, byte[]> merged = new TreeMap<>();
            below.rows().stream()
                    .filter(row -> !isHidden(row.key()))
                    .forEach(row -> merged.put(row.key(), row.value()));
            rows.subMap(at, end).entrySet().stream()
                    .limit(Math.max(1, maxRows))
                    .forEach(row -> merged.put(row.getKey(), row.getValue()));
            for (Map.Entry<Key, byte[]> row : merged.entrySet()) {
                if (!collector.add(row.getKey(), flushed.valueOf(row.getValue()))) {
                    return collector.finish();
                }
            }
            at = end;
        }
        return collector.finish();
    }
}
