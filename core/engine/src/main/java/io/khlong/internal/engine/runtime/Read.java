package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A read that a paused turn asked for. It is fetched off the loop while its machine stands still. */
abstract sealed class Read {
    final NavigableMap<Key, byte[]> rows = new TreeMap<>();

    abstract void fetch(StoreReader store);

    /** Whether the answer speaks for this key, present or not. */
    abstract boolean covers(Key key);

    /** The store may already hold some of these writes. Applying them again in order gives the same result. */
    final void overlay(List<Write> uncommitted) {
        for (Write write : uncommitted) {
            if (write instanceof Write.Put put) {
                if (covers(put.key())) {
                    rows.put(put.key(), put.value());
                }
            } else if (write instanceof Write.Delete delete) {
                rows.remove(delete.key());
            } else if (write instanceof Write.DeleteRange range) {
                rows.subMap(range.from(), range.to()).clear();
            } else {
                throw write.unhandled();
            }
        }
    }

    static final class OfKeys extends Read {
        private static final int MAX_CALLS_AHEAD = 256;

        final Set<Key> keys;

        /** Those of the keys that are read for the calls in line. */
        final Set<Key> ahead = new HashSet<>();

        OfKeys(List<Key> keys) {
            this.keys = new HashSet<>(keys);
        }

        /** Saves the calls that wait a trip to the store each. */
        void includeKeysOf(Collection<Call<?>> line, Machine machine, Turn turn) {
            line.stream().limit(MAX_CALLS_AHEAD).forEach(call -> ahead.addAll(call.keysAhead(machine, turn)));
            keys.addAll(ahead);
        }

        Map<Key, byte[]> valuesOf(List<Key> wanted) {
            Map<Key, byte[]> values = new HashMap<>();
            for (Key key : wanted) {
                byte[] value = rows.get(key);
                if (value != null) {
                    values.put(key, value);
                }
            }
            return values;
        }

        @Override
        void fetch(StoreReader store) {
            rows.putAll(store.getAll(keys));
        }

        @Override
        boolean covers(Key key) {
            return keys.contains(key);
        }
    }

    record Range(Key from, Key to, int maxRows, long maxBytes) {}

    static final class OfRange extends Read {
        final Range range;
        private @Nullable Key resumeAt;

        OfRange(Range range) {
            this.range = range;
        }

        @Override
        void fetch(StoreReader store) {
            Scan scan = store.scan(range.from(), range.to(), range.maxRows(), range.maxBytes());
            scan.rows().forEach(row -> rows.put(row.key(), row.value()));
            resumeAt = scan.resumeAt();
        }

        @Override
        boolean covers(Key key) {
            return key.isWithin(range.from(), resumeAt == null ? range.to() : resumeAt);
        }

        Scan result() {
            List<Scan.Row> found = new ArrayList<>(rows.size());
            rows.forEach((key, value) -> found.add(new Scan.Row(key, value)));
            return new Scan(found, resumeAt);
        }
    }
}
