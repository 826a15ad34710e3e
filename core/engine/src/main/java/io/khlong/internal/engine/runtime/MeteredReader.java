package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import org.jspecify.annotations.Nullable;

/** Charges the memory budget for what a machine reads while it is restored, so that one that is too large stops early. */
final class MeteredReader implements StoreReader {
    /** Less than any row becomes, so that it never stops a machine that would fit. */
    private static final int BYTES_PER_ROW = 400;

    /** The budget has run out. */
    static final class OutOfRoom extends RuntimeException {
        OutOfRoom() {
            super(null, null, false, false);
        }
    }

    private final StoreReader store;
    private final MemoryBudget memory;
    private long chargedBytes;

    MeteredReader(StoreReader store, MemoryBudget memory) {
        this.store = store;
        this.memory = memory;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        return store.get(key);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan scan = store.scan(from, to, maxRows, maxBytes);
        chargeInAll(chargedBytes
                + scan.rows().stream()
                        .mapToLong(row -> BYTES_PER_ROW + row.value().length)
                        .sum());
        return scan;
    }

    @Override
    public boolean isInUseElsewhere() {
        return store.isInUseElsewhere();
    }

    /** Raises or lowers the whole charge to this. */
    void chargeInAll(long bytes) {
        if (bytes <= chargedBytes) {
            memory.adjustResident(bytes - chargedBytes);
        } else if (!memory.tryAddRestored(bytes - chargedBytes)) {
            throw new OutOfRoom();
        }
        chargedBytes = bytes;
    }
}
