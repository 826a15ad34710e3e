package io.khlong.internal.engine.sealing;

import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encrypts the values of another store. Keys stay as they are, since it is their order that scans rely on. */
public final class SealedStore implements Store {
    private final Store store;
    private final ValueCipher sealer;
    private final Key registerRow;
    private volatile boolean registered;

    private SealedStore(Store store, ValueCipher sealer, Key registerRow) {
        this.store = store;
        this.sealer = sealer;
        this.registerRow = registerRow;
        this.registered = store.get(registerRow) != null;
    }

    /**
     * Writes nothing.
     *
     * @throws StoreException unless the store is new, or these keys open all of it
     */
    public static SealedStore over(Store store, Keyring keys) {
        ValueCipher sealer = new ValueCipher(keys);
        KeyRegister.requireSealed(store, sealer);
        return new SealedStore(store, sealer, KeyRegister.rowOf(keys.current()));
    }

    @Override
    public long claim(int partition) {
        return store.claim(partition);
    }

    @Override
    public long[] claimAll(int[] partitions) {
        return store.claimAll(partitions);
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        List<CommitOutcome> outcomes =
                store.commit(sections.stream().map(this::seal).toList());
        registered = registered || outcomes.contains(CommitOutcome.DURABLE);
        return outcomes;
    }

    @Override
    public Section prepare(Section section) {
        List<Write> writes = new ArrayList<>(section.writes().size());
        for (Write write : section.writes()) {
            writes.add(write instanceof Write.Put put ? seal(put.key(), put.value()) : write);
        }
        return new Section(section.partition(), section.epoch(), writes, true);
    }

    private Section seal(Section section) {
        List<Write> writes = new ArrayList<>((section.prepared() ? section : prepare(section)).writes());
        // The key's row can be written only as part of a section, and any section may be fenced. So every section
        // includes the row until one is durable.
        if (!registered) {
            writes.add(seal(registerRow, new byte[0]));
        }
        return new Section(section.partition(), section.epoch(), writes);
    }

    private Write seal(Key key, byte[] value) {
        return new Write.Put(key, sealer.seal(key, value));
    }

    @Override
    public boolean mayContain(Key key) {
        return store.mayContain(key);
    }

    @Override
    public byte @Nullable [] get(Key key) {
        byte[] sealed = store.get(key);
        return sealed == null ? null : open(key, sealed);
    }

    @Override
    public Map<Key, byte[]> getAll(Collection<Key> keys) {
        Map<Key, byte[]> values = new HashMap<>(store.getAll(keys));
        values.replaceAll(this::open);
        return values;
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        return open(store.scan(from, to, maxRows, sealedBytes(maxRows, maxBytes)), to, maxRows, maxBytes);
    }

    @Override
    public List<Scan> scanAll(List<Scan.Range> ranges, int maxRows, long maxBytes) {
        List<Scan> sealed = store.scanAll(ranges, maxRows, sealedBytes(maxRows, maxBytes));
        return IntStream.range(0, ranges.size())
                .mapToObj(index -> open(sealed.get(index), ranges.get(index).to(), maxRows, maxBytes))
                .toList();
    }

    /** Sealed values are longer, so the other store would reach a limit on bytes sooner than the caller asked for. */
    private static long sealedBytes(int maxRows, long maxBytes) {
        return maxBytes + Math.min((long) maxRows * ValueCipher.OVERHEAD_BYTES, Long.MAX_VALUE - maxBytes);
    }

    private Scan open(Scan sealed, Key to, int maxRows, long maxBytes) {
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        for (Scan scan = sealed; ; scan = store.scan(scan.resumeAt(), to, maxRows, sealedBytes(maxRows, maxBytes))) {
            for (Scan.Row row : scan.rows()) {
                if (!collector.add(row.key(), open(row.key(), row.value()))) {
                    return collector.finish();
                }
            }
            if (scan.resumeAt() == null) {
                return collector.finish();
            }
        }
    }

    private byte[] open(Key key, byte[] sealed) {
        byte[] plain = sealer.open(key, sealed);
        if (plain == null) {
            throw ValueCipher.unopenable(key, sealed);
        }
        return plain;
    }

    @Override
    public boolean isSealed() {
        return true;
    }

    @Override
    public @Nullable Space space() {
        return store.space();
    }

    @Override
    public void close() {
        store.close();
    }
}
