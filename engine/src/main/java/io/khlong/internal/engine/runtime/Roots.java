package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Turns the stored root records back into machines. It blocks, so it runs off the loops. */
final class Roots {
    private final StoreReader store;
    private final Map<String, MachineKind> kinds = new HashMap<>();

    Roots(StoreReader store, List<MachineKind> kinds) {
        this.store = store;
        kinds.forEach(kind -> this.kinds.put(kind.name(), kind));
    }

    MachineKind kindOf(Address address) {
        MachineKind kind = kinds.get(address.kind());
        if (kind == null) {
            throw new StoreException("This Khlong does not know resources of kind '" + address.kind()
                    + "'; run the newer release that created " + address.name());
        }
        return kind;
    }

    /** The machines of every partition, by its number. */
    List<Map<Address, Machine>> restoreAll(IntFunction<Cache> cacheOfPartition) {
        List<Map<Address, Machine>> partitions = new ArrayList<>();
        for (int i = 0; i < Store.PARTITIONS; i++) {
            partitions.add(new LinkedHashMap<>());
        }
        forEach((address, root) -> partitions
                .get(address.partition())
                .put(address, restore(address, root, cacheOfPartition.apply(address.partition()))));
        return partitions;
    }

    Map<Address, Machine> restorePartition(int partition, Cache cache) {
        Map<Address, Machine> machines = new LinkedHashMap<>();
        forEach((address, root) -> {
            if (address.partition() == partition) {
                machines.put(address, restore(address, root, cache));
            }
        });
        return machines;
    }

    private Machine restore(Address address, byte[] root, Cache cache) {
        return kindOf(address).restore(address, root, store, cache);
    }

    private void forEach(BiConsumer<Address, byte[]> visitor) {
        store.forEach(
                Keyspace.ROOTS, row -> visitor.accept(Address.from(row.key().partsAfter(Keyspace.ROOTS)), row.value()));
    }
}
