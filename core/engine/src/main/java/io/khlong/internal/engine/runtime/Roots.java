package io.khlong.internal.engine.runtime;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.UnreadableRecordException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the stored root records back into machines. It blocks, so it runs off the loops. */
final class Roots {
    private static final int ROWS_PER_READ = 1024;
    private static final long BYTES_PER_READ = 1 << 20;
    private static final int ROOTS_TOGETHER = 64;
    private static final int MAX_TRIALS = 6;

    /** The record is null if it cannot be decrypted. */
    record Root(Address address, byte @Nullable [] record) {}

    /** The memory budget has been charged the bytes, which must be given back if the machine is not used. */
    record Restored(Address address, Machine machine, long residentBytes) {}

    private final StoreReader store;
    private final MemoryBudget memory;
    private final Map<String, MachineKind> kinds = new HashMap<>();

    Roots(StoreReader store, List<MachineKind> kinds, MemoryBudget memory) {
        this.store = store;
        this.memory = memory;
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

    /** Visits the root records of every partition. */
    void forEach(Consumer<Root> action) {
        forEach(Keyspace.ROOTS, Keyspace.ROOTS.prefixEnd(), action);
    }

    private void forEach(Key start, Key end, Consumer<Root> action) {
        for (Key from = start; from != null; ) {
            Scan scan;
            try {
                scan = store.scan(from, end, ROWS_PER_READ, BYTES_PER_READ);
            } catch (UnreadableRecordException e) {
                Key unreadable = requireNonNull(e.key());
                forEach(from, unreadable, action);
                action.accept(new Root(addressOf(unreadable), null));
                from = unreadable.successor();
                continue;
            }
            scan.rows().forEach(row -> action.accept(new Root(addressOf(row.key()), row.value())));
            from = scan.resumeAt();
        }
    }

    /** The root records of some partitions, by their numbers. */
    Map<Integer, List<Root>> readAll(int[] partitions) {
        Map<Integer, List<Root>> found = new HashMap<>();
        Arrays.stream(partitions).forEach(partition -> found.put(partition, new ArrayList<>()));
        forEach(root -> {
            List<Root> wanted = found.get(root.address().partition());
            if (wanted != null) {
                wanted.add(root);
            }
        });
        return found;
    }

    /** If the store fails, nothing stays charged. */
    List<Restored> restoreAll(List<Root> roots, Cache cache) {
        List<Restored> machines = new ArrayList<>();
        try {
            for (int from = 0; from < roots.size(); from += ROOTS_TOGETHER) {
                restoreTogether(roots.subList(from, Math.min(roots.size(), from + ROOTS_TOGETHER)), cache, machines);
            }
            return machines;
        } catch (RuntimeException e) {
            discard(machines);
            throw e;
        }
    }

    private void restoreTogether(List<Root> roots, Cache cache, List<Restored> machines) {
        Prefetch prefetch = new Prefetch(store);
        List<Root> left = roots;
        for (int trial = 1; !left.isEmpty(); trial++) {
            if (trial > 1 && (!prefetch.fetchWanted() || trial == MAX_TRIALS)) {
                prefetch.stopGuessing();
            }
            List<Root> again = new ArrayList<>();
            for (Root root : left) {
                restoreOnTrial(root, prefetch, cache).ifPresentOrElse(machines::add, () -> again.add(root));
            }
            left = again;
        }
    }

    /** Empty if the machine was given a guess, whatever it made of that. */
    private Optional<Restored> restoreOnTrial(Root root, Prefetch prefetch, Cache cache) {
        try {
            Restored restored = restore(root, prefetch, cache);
            if (!prefetch.takeGuessed()) {
                return Optional.of(restored);
            }
            discard(List.of(restored));
        } catch (StoreException e) {
            if (!prefetch.takeGuessed()) {
                throw e;
            }
        }
        return Optional.empty();
    }

    void discard(List<Restored> unused) {
        unused.forEach(each -> memory.adjustResident(-each.residentBytes()));
    }

    /** Reads one machine again. With a reason, it is set aside instead. */
    Restored reload(Address address, @Nullable String reasonToSetAside, Cache cache) {
        List<Root> found = new ArrayList<>(1);
        forEach(address.rootKey(), address.rootKey().successor(), found::add);
        if (found.isEmpty()) {
            return new Restored(address, kindOf(address).vacant(address, cache), 0);
        }
        return reasonToSetAside == null ? restore(found.get(0), cache) : setAside(found.get(0), reasonToSetAside);
    }

    /** A machine that cannot be restored is set aside. Only a failure of the store itself is thrown. */
    Restored restore(Root root, Cache cache) {
        return restore(root, store, cache);
    }

    private Restored restore(Root root, StoreReader source, Cache cache) {
        MachineKind kind = kindOf(root.address());
        if (root.record() == null) {
            return setAside(root, "its stored definition cannot be decrypted");
        }
        MeteredReader reader = new MeteredReader(source, memory);
        try {
            Machine machine = kind.restore(root.address(), root.record(), reader, cache);
            reader.chargeInAll(machine.residentBytes());
            return new Restored(root.address(), machine, machine.residentBytes());
        } catch (RuntimeException e) {
            reader.chargeInAll(0);
            if (!Recovery.isOwnFault(e)) {
                throw e;
            }
            return setAside(root, reasonFor(e));
        }
    }

    private static String reasonFor(RuntimeException failure) {
        if (failure instanceof MeteredReader.OutOfRoom) {
            return "it does not fit in the server's memory; delete other resources, or give the server a larger heap";
        }
        // Any other message may quote what is stored.
        return "its stored state cannot be read ("
                + (failure instanceof StoreException
                        ? failure.getMessage()
                        : failure.getClass().getName()) + ")";
    }

    private Restored setAside(Root root, String reason) {
        SetAside standIn = new SetAside(kindOf(root.address()), root.address(), root.record(), reason);
        memory.adjustResident(standIn.residentBytes());
        return new Restored(root.address(), standIn, standIn.residentBytes());
    }

    private static Address addressOf(Key root) {
        return Address.from(root.partsAfter(Keyspace.ROOTS));
    }
}
