package io.khlong.internal.engine.runtime;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.MemoryStore;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a live store, and keeps its own writes in memory. It starts with no machines: each is restored when it is first
 * called. A deletion removes only its own rows, since a trial reads nothing that it has deleted.
 */
public final class TrialStore implements Store {
    private final MemoryStore own = new MemoryStore();
    private final StoreReader live;
    private final Set<Address> hidden;

    TrialStore(StoreReader live, Set<Address> hidden) {
        this.live = live;
        this.hidden = hidden;
    }

    /** The same kind, whose machines begin as they are stored, and not vacant. */
    MachineKind seeding(MachineKind kind) {
        return new MachineKind() {
            @Override
            public String name() {
                return kind.name();
            }

            @Override
            public Machine vacant(Address address, Cache cache) {
                try {
                    byte[] root = hidden.contains(address) ? own.get(address.rootKey()) : get(address.rootKey());
                    return root == null ? kind.vacant(address, cache) : restore(address, root, TrialStore.this, cache);
                } catch (RuntimeException e) {
                    return new SetAside(kind, address, null, "it could not be read for a trial");
                }
            }

            @Override
            public Machine restore(Address address, byte[] root, StoreReader store, Cache cache) {
                return kind.restore(address, root, store, cache);
            }
        };
    }

    @Override
    public byte @Nullable [] get(Key key) {
        byte[] value = own.get(key);
        return value != null ? value : live.get(key);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        if (from.equals(Keyspace.ROOTS)) {
            return new Scan(List.of(), null);
        }
        Scan below = live.scan(from, to, maxRows, maxBytes);
        Key end = requireNonNullElse(below.resumeAt(), to);
        Map<Key, byte[]> rows = new TreeMap<>();
        below.rows().forEach(row -> rows.put(row.key(), row.value()));
        own.scan(from, end, maxRows, maxBytes).rows().forEach(row -> rows.put(row.key(), row.value()));
        Scan.Collector merged = new Scan.Collector(maxRows, maxBytes);
        for (Map.Entry<Key, byte[]> row : rows.entrySet()) {
            if (!merged.add(row.getKey(), row.getValue())) {
                return merged.finish();
            }
        }
        return new Scan(merged.finish().rows(), below.resumeAt());
    }

    @Override
    public long claim(int partition) {
        return own.claim(partition);
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        return own.commit(sections);
    }

    @Override
    public boolean mayContain(Key key) {
        return true;
    }

    @Override
    public void close() {}

    @Override
    public boolean isInUseElsewhere() {
        return true;
    }
}
