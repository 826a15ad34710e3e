package io.khlong.internal.kinesis.shard;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kinesis.record.HashKey;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A stream's open shards, in the order of their hash keys. */
final class OpenShards {
    private static final long[] NO_STARTS = {};
    private static final Shard[] NO_SHARDS = {};

    private final NavigableMap<HashKey, Shard> byFirstKey = new TreeMap<>();
    private HashKey lastInTurn = HashKey.MAX;

    /** A copy of the map that is quick to search, with the upper half of each first key. A change empties it. */
    private long[] starts = NO_STARTS;

    private Shard[] shards = NO_SHARDS;

    int count() {
        return byFirstKey.size();
    }

    void add(Shard shard) {
        byFirstKey.put(shard.info.range().first(), shard);
        starts = NO_STARTS;
    }

    void remove(Shard shard) {
        check(byFirstKey.remove(shard.info.range().first(), shard), "only an open shard is closed");
        starts = NO_STARTS;
    }

    Shard holding(HashKey key) {
        if (starts.length == 0) {
            starts = byFirstKey.keySet().stream()
                    .mapToLong(OpenShards::upperHalf)
                    .toArray();
            shards = byFirstKey.values().toArray(Shard[]::new);
        }
        int found = Arrays.binarySearch(starts, upperHalf(key));
        return found < 0
                ? shards[-found - 2]
                : requireNonNull(byFirstKey.floorEntry(key)).getValue();
    }

    Shard nextInTurn() {
        HashKey next = byFirstKey.higherKey(lastInTurn);
        lastInTurn = next == null ? HashKey.MIN : next;
        return requireNonNull(byFirstKey.get(lastInTurn));
    }

    /** Shifted so that signed order is right. */
    private static long upperHalf(HashKey key) {
        return key.high() + Long.MIN_VALUE;
    }
}
