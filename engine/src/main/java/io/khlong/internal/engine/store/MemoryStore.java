package io.khlong.internal.engine.store;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A store that lasts as long as the process. */
public final class MemoryStore implements Store {
    private final NavigableMap<Key, byte[]> rows = new TreeMap<>();
    private final LocalEpochs epochs = new LocalEpochs();

    @Override
    public long claim(int partition) {
        return epochs.claim(partition);
    }

    @Override
    public List<Outcome> commit(List<Section> sections) {
        return epochs.commit(sections, this::apply);
    }

    private synchronized Outcome apply(List<Write> writes) {
        for (Write write : writes) {
            if (write instanceof Write.Put put) {
                rows.put(put.key(), put.value());
            } else if (write instanceof Write.Delete delete) {
                rows.remove(delete.key());
            } else if (write instanceof Write.DeleteRange range) {
                rows.subMap(range.from(), range.to()).clear();
            }
        }
        return Outcome.DURABLE;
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
    public void close() {}
}
