package io.khlong.internal.engine.state;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An append-only sequence of payloads, stored in chunks. The entries of one commit share a chunk, which is keyed by its
 * last sequence number so that one seek finds any entry. The owner stores {@link #start} and {@link #end}.
 */
public final class Log {
    /** No chunk spans a multiple of this. */
    public static final int ALIGNMENT = 64;

    private static final int VERSION = 1;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int BYTES_PER_STEP = 8 << 10;

    /** Bounds a read by position too, because stepping over freed chunks is as slow as reading them. */
    private static final int READ_AHEAD_ENTRIES = 4096;

    private static final byte[] NOT_STORED = {};
    private static final int[] NO_SPANS = {};

    private final Key space;
    private final Cache cache;
    private final NavigableMap<Long, Chunk> chunksByFirst = new TreeMap<>();
    private final List<Chunk> unsaved = new ArrayList<>();
    private final ReadAhead readAhead = new ReadAhead();
    private long start;
    private long savedStart;
    private long end;

    /**
     * A new chunk was evicted before anyone read it, and no reader has reached the end since. Caching further ones would
     * only push out what is in use, and make work for the collector.
     */
    private boolean readersBehind;

    public Log(Key space, Cache cache, long start, long end) {
        this.space = space;
        this.cache = cache;
        this.start = start;
        this.savedStart = start;
        this.end = end;
    }

    /** The sequence number of the first entry that has not been trimmed. */
    public long start() {
        return start;
    }

    /** The sequence number that the next entry will get. */
    public long end() {
        return end;
    }

    /** Whether an entry of this size, appended now, would be the first of its chunk. */
    public boolean wouldStartChunk(int entryBytes) {
        return unsaved.isEmpty()
                || end % ALIGNMENT == 0
                || unsaved.get(unsaved.size() - 1).bytes + entryBytes > CHUNK_BYTES;
    }

    /** Takes ownership of the array, and returns its sequence number. */
    public long append(byte[] entry) {
        if (wouldStartChunk(entry.length)) {
            Chunk chunk = new Chunk(end);
            unsaved.add(chunk);
            chunksByFirst.put(end, chunk);
        }
        Chunk chunk = unsaved.get(unsaved.size() - 1);
        chunk.add(entry);
        return end++;
    }

    /** An entry that has been neither trimmed nor freed. It may pause the turn. */
    public byte[] get(Turn turn, long sequence) {
        return slice(turn, sequence).toBytes();
    }

    /** As {@link #get}, without a copy. It is for decoding at once, since it holds on to a whole chunk. */
    public ByteSlice slice(Turn turn, long sequence) {
        return chunkOf(turn, sequence, 1).entry(sequence);
    }

    /** Entries from {@code from} and below {@code to}: as many as fit in the bytes, but at least one. It may pause. */
    public List<byte[]> read(Turn turn, long from, long to, long maxBytes) {
        return slices(turn, from, to, maxBytes).stream().map(ByteSlice::toBytes).toList();
    }

    /** As {@link #read}, in the manner of {@link #slice}. */
    public List<ByteSlice> slices(Turn turn, long from, long to, long maxBytes) {
        List<ByteSlice> entries = new ArrayList<>();
        long bytes = 0;
        for (long sequence = from; sequence < to; ) {
            Chunk chunk = chunkOf(turn, sequence, to - from);
            for (; sequence < to && sequence <= chunk.last(); sequence++) {
                ByteSlice entry = chunk.entry(sequence);
                bytes += entry.length();
                if (bytes > maxBytes && !entries.isEmpty()) {
                    return entries;
                }
                entries.add(entry);
            }
            if (sequence > chunk.last()) {
                chunk.spend();
            }
        }
        return entries;
    }

    /** At least the size of the entries from {@code from} and below {@code to}, unless that is over the limit. It never reads. */
    public long bytesAtMost(long from, long to, long limit) {
        long bytes = 0;
        for (long sequence = from; sequence < to && bytes < limit; ) {
            Chunk chunk = cached(sequence);
            if (chunk == null) {
                return limit;
            }
            bytes += chunk.heapBytes();
            sequence = chunk.last() + 1;
        }
        return Math.min(bytes, limit);
    }

    /** Gives up every entry below {@code sequence}. A chunk's space is freed once all of it has been given up. */
    public void trimTo(long sequence) {
        check(sequence <= end, "a log is trimmed only of what it holds");
        start = Math.max(start, sequence);
    }

    /** Frees one saved chunk out of order, given its last sequence number. */
    public void freeChunk(Writes writes, long last) {
        Chunk chunk = cached(last);
        if (chunk != null) {
            drop(chunk);
        }
        writes.delete(space.number(last));
    }

    public void save(Writes writes) {
        for (Chunk chunk : unsaved) {
            writes.put(space.number(chunk.last()), chunk.pack());
            if (readersBehind) {
                chunksByFirst.remove(chunk.first);
            } else if (chunk.spent) {
                chunk.spend();
            } else {
                chunk.use();
            }
        }
        unsaved.clear();
        saveTrim(writes);
    }

    // Point deletes for the chunks whose keys are known, since range deletes are costly in number.
    private void saveTrim(Writes writes) {
        while (savedStart < start) {
            Chunk chunk = cached(savedStart);
            if (chunk == null) {
                writes.deleteRange(space.number(savedStart), space.number(start));
                List.copyOf(chunksByFirst.headMap(start).values()).stream()
                        .filter(old -> old.last() < start)
                        .forEach(this::drop);
                savedStart = start;
            } else if (chunk.last() < start) {
                freeChunk(writes, chunk.last());
                savedStart = chunk.last() + 1;
            } else {
                savedStart = start;
            }
        }
    }

    /** Returns the memory of a log whose keys the owner is deleting. */
    public void release() {
        chunksByFirst.values().forEach(cache::forget);
    }

    private Chunk chunkOf(Turn turn, long sequence, long wantedEntries) {
        check(sequence >= start && sequence < end, "a log is read within its bounds");
        Chunk chunk = cached(sequence);
        if (chunk == null) {
            Key to = space.number(sequence + READ_AHEAD_ENTRIES);
            long steps = Math.min(Math.max(readAhead.steps(turn), wantedEntries), ReadAhead.MOST_STEPS);
            turn.scan(space.number(sequence), to, READ_AHEAD_ENTRIES, steps * BYTES_PER_STEP)
                    .rows()
                    .forEach(this::install);
            chunk = requireNonNull(cached(sequence), "The store has lost a log chunk");
            readersBehind &= cached((unsaved.isEmpty() ? end : unsaved.get(0).first) - 1) == null;
        }
        chunk.unused = false;
        chunk.unread = false;
        chunk.use();
        return chunk;
    }

    private void install(Scan.Row row) {
        long last = row.key().partsAfter(space).number();
        if (cached(last) == null) {
            Chunk chunk = new Chunk(last, row.value());
            chunksByFirst.put(chunk.first, chunk);
            chunk.use();
        }
    }

    private @Nullable Chunk cached(long sequence) {
        Map.Entry<Long, Chunk> floor = chunksByFirst.floorEntry(sequence);
        return floor != null && floor.getValue().last() >= sequence ? floor.getValue() : null;
    }

    private void drop(Chunk chunk) {
        cache.forget(chunk);
        chunk.evict();
    }

    /** Once saved, it keeps only its stored form: the collector copies one array far faster than many small ones. */
    private final class Chunk extends Cache.Item {
        private final long first;
        /** It was read ahead, and has not been asked for. */
        private boolean unused;

        /** It was appended, and has not been asked for. */
        private boolean unread;

        /** It has been read to its end, which can happen before it is saved. */
        private boolean spent;

        private int count;
        private int bytes;
        private @Nullable List<byte[]> filling;
        private byte[] stored = NOT_STORED;

        /** The offset and then the length of each entry in the stored form. */
        private int[] spans = NO_SPANS;

        Chunk(long first) {
            this.first = first;
            this.filling = new ArrayList<>();
            this.unread = true;
        }

        Chunk(long last, byte[] stored) {
            index(stored);
            this.first = last - count + 1;
            this.unused = true;
        }

        void add(byte[] entry) {
            requireNonNull(filling).add(entry);
            spent = false;
            count++;
            bytes += entry.length;
        }

        ByteSlice entry(long sequence) {
            int index = (int) (sequence - first);
            return filling != null
                    ? ByteSlice.of(filling.get(index))
                    : new ByteSlice(stored, spans[2 * index], spans[2 * index + 1]);
        }

        byte[] pack() {
            List<byte[]> entries = requireNonNull(filling);
            int size = Encoder.sizeOfNumber(VERSION) + Encoder.sizeOfNumber(count);
            for (byte[] entry : entries) {
                size += Encoder.sizeOfBytes(entry.length);
            }
            index(new Encoder(VERSION, size)
                    .list(entries, (entry, to) -> to.bytes(entry))
                    .toBytes());
            filling = null;
            return stored;
        }

        private void index(byte[] encoded) {
            Decoder in = new Decoder(encoded, VERSION);
            stored = encoded;
            count = in.integer();
            spans = new int[2 * count];
            for (int i = 0; i < count; i++) {
                ByteSlice entry = in.slice();
                spans[2 * i] = entry.offset();
                spans[2 * i + 1] = entry.length();
            }
        }

        long last() {
            return first + count - 1;
        }

        long heapBytes() {
            return 200L + Math.max(bytes, stored.length) + 8L * count;
        }

        /** The cache gets a chunk only once it is saved, since its owner may put that off. */
        void use() {
            if (filling == null) {
                cache.use(this, heapBytes());
            }
        }

        void spend() {
            spent = true;
            if (filling == null) {
                cache.useSpent(this, heapBytes());
            }
        }

        @Override
        protected void evict() {
            chunksByFirst.remove(first, this);
            readersBehind |= unread;
            if (unused) {
                readAhead.evictedUnused();
            }
        }
    }
}
