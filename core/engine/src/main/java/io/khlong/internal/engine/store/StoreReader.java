package io.khlong.internal.engine.store;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what is durable. Any thread may call it; calls block, and throw {@link StoreException} on failure. */
public interface StoreReader {
    byte @Nullable [] get(Key key);

    /** The values of those keys that exist, for a store that can save round trips. */
    default Map<Key, byte[]> getAll(Collection<Key> keys) {
        Map<Key, byte[]> values = new HashMap<>();
        for (Key key : keys) {
            byte[] value = get(key);
            if (value != null) {
                values.put(key, value);
            }
        }
        return values;
    }

    /** Reads from {@code from} up to, but not including, {@code to}, and stops after the row that reaches a limit. */
    Scan scan(Key from, Key to, int maxRows, long maxBytes);

    /** A {@link #scan} of each range, in their order, for a store that can save round trips. */
    default List<Scan> scanAll(List<Scan.Range> ranges, int maxRows, long maxBytes) {
        return ranges.stream()
                .map(range -> scan(range.from(), range.to(), maxRows, maxBytes))
                .toList();
    }

    /** Whether the rows' owner goes on writing meanwhile, as it does during a trial. Two reads may then disagree. */
    default boolean isInUseElsewhere() {
        return false;
    }

    /** Visits every row under a prefix. */
    default void forEach(Key prefix, Consumer<Scan.Row> action) {
        Key end = prefix.prefixEnd();
        for (Key from = prefix; from != null; ) {
            Scan scan = scan(from, end, 1024, 1 << 20);
            scan.rows().forEach(action);
            from = scan.resumeAt();
        }
    }
}
