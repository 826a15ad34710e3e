package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Keeps a blob's chunks while a request is writing or reading them. A blob that nothing else refers to is an orphan: it has
 * a row, so that it is freed even if its request dies with a server.
 */
final class BlobLeases implements StatePart {
    static final long UNCOUNTED = -1;

    /** Longer than the slowest client that is not cut off takes over a chunk. */
    private static final long LEASE_MILLIS = 600_000;

    /** After a load, or a jump of the clock, a request that is still alive renews its lease in this time. */
    private static final long GRACE_MILLIS = 60_000;

    /** Range deletes slow later reads, so they are kept for blobs that are longer than this. */
    private static final long MAX_SINGLE_DELETES = 64;

    /** The holders of a lease from before a load cannot be counted, so it ends only when none renews it. */
    private static final int UNKNOWN_HOLDERS = Integer.MAX_VALUE / 2;

    private static final int MAX_PRESUMED_LEASES = 10_000;
    private static final long BYTES_PER_LEASE = 120;
    private static final int VERSION = 1;

    private static final class Held {
        int holders = 1;

        long until;
        /** Whether the lease has run out, and this is its grace. */
        boolean overdue;

        boolean orphan;
        long chunks = UNCOUNTED;
    }

    private final BucketLayout layout;
    private final Map<Blob, Held> leases = new HashMap<>();
    private long checkAt = Machine.NEVER;

    /** Until then a blob may have a reader from before the load. It is NEVER until a turn says what time it is. */
    private long readersUnknownUntil;

    BlobLeases(BucketLayout layout) {
        this.layout = layout;
    }

    @Override
    public void restore(StoreReader store) {
        store.forEach(layout.orphans(), row -> {
            Key.Parts name = row.key().partsAfter(layout.orphans());
            presume(new Blob(name.number(), name.number())).orphan = true;
        });
        readersUnknownUntil = Machine.NEVER;
        checkAt = 0;
    }

    /** A lease that has run out, and so gets its grace. */
    private Held presume(Blob blob) {
        Held held = new Held();
        held.holders = UNKNOWN_HOLDERS;
        leases.put(blob, held);
        return held;
    }

    /** Begins a blob that is to be written. */
    Blob stage(Turn turn, Blob blob) {
        hold(turn, blob);
        discard(turn, blob, 0);
        return blob;
    }

    void write(Turn turn, Blob blob, long index, byte[] chunk) {
        Held held = staged(blob);
        extend(held, turn.now() + LEASE_MILLIS);
        if (held.chunks != UNCOUNTED) {
            held.chunks = Math.max(held.chunks, index + 1);
        }
        turn.put(layout.chunk(blob, index), chunk);
    }

    /** Ends the lease of a staged blob and keeps its chunks. It is refused if they have been freed. */
    Blob adopt(Turn turn, Blob blob) {
        var unused = staged(blob);
        leases.remove(blob);
        turn.delete(rowOf(blob));
        return blob;
    }

    private Held staged(Blob blob) {
        Held held = leases.get(blob);
        if (held == null || !held.orphan) {
            throw BucketError.REQUEST_TIMEOUT.about();
        }
        return held;
    }

    /** For a reader. */
    void hold(Turn turn, Blob blob) {
        Held held = leases.get(blob);
        if (held != null) {
            held.holders++;
        } else {
            leases.put(blob, new Held());
        }
        renew(turn, blob);
    }

    void renew(Turn turn, Blob blob) {
        Held held = leases.get(blob);
        extend(held != null ? held : presume(blob), turn.now() + LEASE_MILLIS);
    }

    private void extend(Held held, long until) {
        held.until = until;
        held.overdue = false;
        checkAt = Math.min(checkAt, until);
    }

    private void allowGrace(Turn turn, Held held) {
        extend(held, turn.now() + GRACE_MILLIS);
        held.overdue = true;
    }

    void release(Turn turn, Blob blob) {
        Held held = leases.get(blob);
        if (held != null && --held.holders == 0) {
            end(turn, blob, held);
        }
    }

    /** For a blob that nothing refers to any more. It is freed now, or when its last reader is done. */
    void discard(Turn turn, Blob blob, long chunks) {
        Held held = leases.get(blob);
        if (held == null
                && turn.now() < readersUnknownUntil
                && (chunks == UNCOUNTED || chunks > 1)
                && leases.size() < MAX_PRESUMED_LEASES) {
            held = presume(blob);
            allowGrace(turn, held);
        }
        if (held == null) {
            free(turn, blob, chunks);
        } else {
            held.orphan = true;
            held.chunks = chunks;
            turn.put(rowOf(blob), new Encoder(VERSION).toBytes());
        }
    }

    private void end(Turn turn, Blob blob, Held held) {
        leases.remove(blob);
        if (held.orphan) {
            free(turn, blob, held.chunks);
            turn.delete(rowOf(blob));
        }
    }

    private void free(Turn turn, Blob blob, long chunks) {
        if (chunks == UNCOUNTED || chunks > MAX_SINGLE_DELETES) {
            turn.deletePrefix(layout.chunks(blob));
        } else {
            LongStream.range(0, chunks).forEach(index -> turn.delete(layout.chunk(blob, index)));
        }
    }

    private Key rowOf(Blob blob) {
        return layout.orphans().number(blob.content()).number(blob.part());
    }

    @Override
    public long nextTimerAt() {
        return leases.isEmpty() && readersUnknownUntil != Machine.NEVER ? Machine.NEVER : checkAt;
    }

    @Override
    public void onTimer(Turn turn) {
        checkAt = Machine.NEVER;
        readersUnknownUntil = Math.min(readersUnknownUntil, turn.now() + GRACE_MILLIS);
        new HashMap<>(leases).forEach((blob, held) -> {
            if (held.until > turn.now()) {
                checkAt = Math.min(checkAt, held.until);
            } else if (held.overdue) {
                end(turn, blob, held);
            } else {
                allowGrace(turn, held);
            }
        });
    }

    long residentBytes() {
        return BYTES_PER_LEASE * leases.size();
    }
}
