package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.UnreadableRecordException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads for many machines in a few trips to the store. Each machine is restored on trial, with every unknown key taken
 * for absent. What the trials asked for is then fetched at once, and those that had guessed are tried again.
 */
final class Prefetch implements StoreReader {
    private static final int MAX_ROWS_OF_A_RANGE = 64;
    private static final long MAX_BYTES_OF_A_RANGE = 16 << 10;

    private final StoreReader store;
    private final Map<Key, Optional<byte[]>> values = new HashMap<>();
    private final Map<Scan.Range, Scan> scans = new HashMap<>();
    private final Set<Key> wantedKeys = new LinkedHashSet<>();
    private final Set<Scan.Range> wantedRanges = new LinkedHashSet<>();
    private boolean guessing = true;
    private boolean guessed;

    Prefetch(StoreReader store) {
        this.store = store;
    }

    /** Whether an answer since the last call was a guess, which makes its trial worthless. */
    boolean takeGuessed() {
        boolean taken = guessed;
        guessed = false;
        return taken;
    }

    /** Fetches what has been guessed at. Returns false if that taught nothing. */
    boolean fetchWanted() {
        List<Key> keys = List.copyOf(wantedKeys);
        List<Scan.Range> ranges = List.copyOf(wantedRanges);
        wantedKeys.clear();
        wantedRanges.clear();
        try {
            Map<Key, byte[]> found = keys.isEmpty() ? Map.of() : store.getAll(keys);
            keys.forEach(key -> values.put(key, Optional.ofNullable(found.get(key))));
            if (!ranges.isEmpty()) {
                Iterator<Scan> scanned = store.scanAll(ranges, MAX_ROWS_OF_A_RANGE, MAX_BYTES_OF_A_RANGE)
                        .iterator();
                ranges.forEach(range -> scans.put(range, scanned.next()));
            }
            return !keys.isEmpty() || !ranges.isEmpty();
        } catch (UnreadableRecordException e) {
            // When they read one by one, only the machine whose row it is fails.
            return false;
        }
    }

    /** From now on, what is not known is read from the store. */
    void stopGuessing() {
        guessing = false;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        Optional<byte[]> known = values.get(key);
        if (known != null) {
            return known.orElse(null);
        }
        if (!guessing) {
            return store.get(key);
        }
        guessed = true;
        wantedKeys.add(key);
        return null;
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan.Range range = new Scan.Range(from, to);
        Scan known = scans.get(range);
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        if (known != null && known.resumeAt() == null) {
            for (Scan.Row row : known.rows()) {
                if (!collector.add(row.key(), row.value())) {
                    break;
                }
            }
        } else if (!guessing) {
            return store.scan(from, to, maxRows, maxBytes);
        } else {
            guessed = true;
            // A range that has proved too large is left until the guessing stops.
            if (known == null) {
                wantedRanges.add(range);
            }
        }
        return collector.finish();
    }
}
