package io.khlong.internal.engine.store;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store that lasts as long as the process. */
public final class MemoryStore implements Store, Snapshots {
    private static final int BYTES_PER_ROW = 96;
    private static final String ADVICE =
            "The memory for --store memory is full. Consume or delete messages, or give the"
                    + " server a larger heap, as with KHLONG_JAVA_OPTS=-Xmx4g.";

    private final NavigableMap<Key, byte[]> rows = new TreeMap<>();
    private final LocalEpochs epochs = new LocalEpochs();
    private final long capacityBytes;
    private volatile long usedBytes;

    /** What open snapshots may still hold of the rows that have since been removed. */
    private volatile long retainedBytes;

    private long snapshotBytes;

    public MemoryStore() {
        this(Long.MAX_VALUE);
    }

    /** The last quarter of the capacity is its reserve. */
    public MemoryStore(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    @Override
    public Space space() {
        return new Space(usedBytes, Math.max(0, capacityBytes - usedBytes - retainedBytes), capacityBytes / 4, ADVICE);
    }

    @Override
    public long claim(int partition) {
        return epochs.claim(partition);
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        return epochs.commit(sections, this::apply);
    }

    private synchronized CommitOutcome apply(List<Write> writes) {
        long bytes = usedBytes;
        long removed = 0;
        for (Write write : writes) {
            if (write instanceof Write.Put put) {
                bytes += sizeOf(put.key(), put.value());
                removed += sizeOf(put.key(), rows.put(put.key(), put.value()));
            } else if (write instanceof Write.Delete delete) {
                removed += sizeOf(delete.key(), rows.remove(delete.key()));
            } else if (write instanceof Write.DeleteRange range) {
                Map<Key, byte[]> deleted = rows.subMap(range.from(), range.to());
                for (Map.Entry<Key, byte[]> row : deleted.entrySet()) {
                    removed += sizeOf(row.getKey(), row.getValue());
                }
                deleted.clear();
            } else {
                throw write.unhandled();
            }
        }
        usedBytes = bytes - removed;
        retainedBytes = Math.min(snapshotBytes, retainedBytes + removed);
        return CommitOutcome.DURABLE;
    }

    private static long sizeOf(Key key, byte @Nullable [] value) {
        return value == null ? 0 : BYTES_PER_ROW + key.bytes().length + value.length;
    }

    @Override
    public synchronized boolean mayContain(Key key) {
        return rows.containsKey(key);
    }

    @Override
    public synchronized byte @Nullable [] get(Key key) {
        return rows.get(key);
    }

    @Override
    public synchronized Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        for (Map.Entry<Key, byte[]> row : rows.tailMap(from, true).entrySet()) {
            if (row.getKey().compareTo(to) >= 0 || !collector.add(row.getKey(), row.getValue())) {
                break;
            }
        }
        return collector.finish();
    }

    @Override
    public <T> T atOneMoment(Function<StoreReader, T> reader) {
        MemoryStore copy = new MemoryStore();
        synchronized (this) {
            copy.rows.putAll(rows);
            copy.usedBytes = usedBytes;
            snapshotBytes += usedBytes;
        }
        try {
            return reader.apply(copy);
        } finally {
            synchronized (this) {
                snapshotBytes -= copy.usedBytes;
                retainedBytes = Math.min(snapshotBytes, retainedBytes);
            }
        }
    }

    @Override
    public void close() {}
}
