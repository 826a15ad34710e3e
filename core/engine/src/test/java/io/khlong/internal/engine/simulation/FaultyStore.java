package io.khlong.internal.engine.simulation;

import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.MemoryStore;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A memory store whose next commit or read can be made to go wrong. */
public final class FaultyStore implements Store {
    public enum Fault {
        /** The write fails. */
        LOST,
        /** The write lands, but the store reports a timeout. */
        UNCONFIRMED,
        /** The store reports a timeout, and the write is still on its way: see {@link #landLateCommits}. */
        LATE
    }

    /** The cause given for an injected fault. */
    public static final class Injected extends RuntimeException {}

    private final MemoryStore store = new MemoryStore();
    private final Map<String, Long> struck = new TreeMap<>();
    private Fault nextFault;
    private final List<Section> late = new ArrayList<>();
    private boolean failNextRead;
    private int commits;
    private int reads;
    private boolean filtered = true;
    private long bytesScanned;
    private long largestCommitBytes;

    public void failNextCommit(Fault fault) {
        nextFault = fault;
    }

    public void failNextRead() {
        failNextRead = true;
    }

    /** From now on it cannot tell that a key is absent without a read, like a database on another machine. */
    public void dropFilters() {
        filtered = false;
    }

    /** Calls off the faults that have not happened yet. */
    public void heal() {
        nextFault = null;
        failNextRead = false;
    }

    /** Only the fence can stop them. */
    public void landLateCommits() {
        store.commit(late);
        late.clear();
    }

    /** How often each kind of fault has happened. One that was called off does not count. */
    public Map<String, Long> faultsStruck() {
        return Map.copyOf(struck);
    }

    public int commits() {
        return commits;
    }

    public long largestCommitBytes() {
        return largestCommitBytes;
    }

    public int reads() {
        return reads;
    }

    public long bytesScanned() {
        return bytesScanned;
    }

    /** What is durable, read without faults. */
    public StoreReader committed() {
        return store;
    }

    public int rowsUnder(Key prefix) {
        return store.scan(prefix, prefix.prefixEnd(), Integer.MAX_VALUE, Long.MAX_VALUE)
                .rows()
                .size();
    }

    /** The rows that all resources have stored, besides their roots and listings. */
    public int resourceRows() {
        return rowsUnder(Key.of('D'));
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        commits++;
        largestCommitBytes = Math.max(
                largestCommitBytes,
                sections.stream()
                        .flatMap(section -> section.writes().stream())
                        .mapToLong(write -> write instanceof Write.Put put ? put.value().length : 0)
                        .sum());
        Fault fault = nextFault;
        nextFault = null;
        if (fault == null) {
            return store.commit(sections);
        }
        struck.merge("commit " + fault.name().toLowerCase(Locale.ROOT), 1L, Long::sum);
        if (fault == Fault.UNCONFIRMED) {
            store.commit(sections);
        } else if (fault == Fault.LATE) {
            // A store that can be late is shared, and so is given no clock record with each commit.
            sections.stream()
                    .filter(section -> !(section.writes().get(0) instanceof Write.Put put
                            && put.key().equals(Keyspace.CLOCK)))
                    .forEach(late::add);
        }
        return Collections.nCopies(sections.size(), new CommitOutcome.Unknown(new Injected()));
    }

    @Override
    public long claim(int partition) {
        return store.claim(partition);
    }

    @Override
    public boolean mayContain(Key key) {
        return !filtered || store.mayContain(key);
    }

    @Override
    public byte[] get(Key key) {
        read();
        return store.get(key);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        read();
        Scan scan = store.scan(from, to, maxRows, maxBytes);
        scan.rows().forEach(row -> bytesScanned += row.value().length);
        return scan;
    }

    @Override
    public Map<Key, byte[]> getAll(Collection<Key> keys) {
        read();
        return store.getAll(keys);
    }

    @Override
    public List<Scan> scanAll(List<Scan.Range> ranges, int maxRows, long maxBytes) {
        read();
        return store.scanAll(ranges, maxRows, maxBytes);
    }

    private void read() {
        reads++;
        if (failNextRead) {
            failNextRead = false;
            struck.merge("failed read", 1L, Long::sum);
            throw new StoreException("An injected failure to read");
        }
    }

    @Override
    public void close() {}
}
