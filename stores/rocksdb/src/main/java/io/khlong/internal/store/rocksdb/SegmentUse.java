package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.Arrays;
import java.util.List;

/** Which of a segment's payloads RocksDB still points to. */
record SegmentUse(List<Write.Put> pointers, StoreReader rows) {
    private static final int SAMPLES = 32;

    /** What a write takes in the journal besides its key and value. */
    private static final int OVERHEAD_BYTES = 32;

    /** Judged by a sample that is spread evenly over the bytes. It is zero only if that is certain. */
    long liveBytes() {
        long total = pointers.stream().mapToLong(SegmentUse::bytesOf).sum();
        long passed = 0;
        long taken = 0;
        long live = 0;
        for (Write.Put pointer : pointers) {
            passed += bytesOf(pointer);
            long hits = (2 * SAMPLES * passed + total) / (2 * total) - taken;
            taken += hits;
            live += hits > 0 && isLive(pointer) ? hits : 0;
        }
        if (live > 0) {
            return total * live / SAMPLES;
        }
        return pointers.stream()
                .filter(this::isLive)
                .mapToLong(SegmentUse::bytesOf)
                .findFirst()
                .orElse(0);
    }

    boolean isLive(Write.Put pointer) {
        return Arrays.equals(rows.get(pointer.key()), pointer.value());
    }

    static long bytesOf(Write.Put pointer) {
        return OVERHEAD_BYTES
                + pointer.key().bytes().length
                + (long) requireNonNull(Payload.behind(pointer.value())).length();
    }
}
