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
    private int searchesSinceChange;

    int count() {
        return byFirstKey.size();
    }

    void add(Shard shard) {
        byFirstKey.put(shard.info.range().first(), shard);
        changed();
    }

    void remove(Shard shard) {
        check(byFirstKey.remove(shard.info.range().first(), shard), "only an open shard is closed");
        changed();
    }

    private void changed() {
        starts = NO_STARTS;
        searchesSinceChange = 0;
    }

    Shard holding(HashKey key) {
        // A reshard searches between its changes, and must not pay for a copy each time.
        if (starts.length == 0 && ++searchesSinceChange > count() / 4) {
            starts = byFirstKey.keySet().stream()
                    .mapToLong(OpenShards::upperHalf)
                    .toArray();
            shards = byFirstKey.values().toArray(Shard[]::new);
        }
        int found = Arrays.binarySearch(starts, upperHalf(key));
        return found < -1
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
