package io.khlong.internal.engine.runtime;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.UnreadableRecordException;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Deals with the machines of one partition that fail. Each is loaded again by itself. One that keeps failing, or cannot
 * be loaded, is {@link SetAside} and tried again now and then.
 */
final class Recovery {
    private static final System.Logger LOG = System.getLogger(Recovery.class.getName());
    private static final int FAULTS_TO_SET_ASIDE = 3;

    /** A machine that has run this long without a fault starts afresh. */
    private static final long CALM_MILLIS = 60_000;

    private static final long RETRY_MILLIS = 30_000;

    private record Faults(int count, long forgetAtMillis) {}

    private final Worker worker;
    private final Partition partition;
    private final Map<Address, Faults> faults = new HashMap<>();
    private final Map<Address, SetAside> setAside = new HashMap<>();

    Recovery(Worker worker, Partition partition) {
        this.worker = worker;
        this.partition = partition;
    }

    /** False for a failure of the store, which says nothing about any one resource. */
    static boolean isOwnFault(Throwable cause) {
        return !(cause instanceof StoreException) || cause instanceof UnreadableRecordException;
    }

    static String describe(Address address) {
        return "The " + address.kind() + " " + address.name()
                + (address.account().isEmpty() ? "" : " of account " + address.account() + " in " + address.region());
    }

    Collection<SetAside> setAside() {
        return setAside.values();
    }

    /** Retires a host whose machine has thrown. Calls wait in a new one until the machine has been read again. */
    void replace(Host broken, Throwable cause) {
        Address address = broken.address;
        long now = worker.loop.monotonicMillis();
        faults.values().removeIf(earlier -> earlier.forgetAtMillis() <= now);
        int count = faults.getOrDefault(address, new Faults(0, 0)).count() + 1;
        faults.put(address, new Faults(count, now + CALM_MILLIS));
        LOG.log(Level.ERROR, describe(address) + " has failed", cause);

        Host host = partition.newHost(address, worker.vacantMachine(address));
        host.block();
        broken.retire(Partition.unavailable());
        // The commit that is syncing may hold writes of the old machine.
        worker.commits.afterEverything(new PartitionCommit.Listener() {
            @Override
            public void committed() {
                load(
                        host,
                        count < FAULTS_TO_SET_ASIDE
                                ? null
                                : "it keeps failing with " + cause.getClass().getName());
            }

            @Override
            public void failed(RuntimeException otherFault) {
                committed();
            }
        });
    }

    /** Gives a host the machine that was read for it. */
    void resume(Host host, Roots.Restored restored) {
        Address address = host.address;
        SetAside before = setAside.remove(address);
        if (restored.machine() instanceof SetAside aside) {
            setAside.put(address, aside);
            worker.loop.schedule(() -> retry(host, aside), RETRY_MILLIS);
            if (before == null) {
                LOG.log(Level.ERROR, describe(address) + " is set aside, because " + aside.reason());
            }
        } else if (before != null) {
            LOG.log(Level.INFO, describe(address) + " has been loaded, and is no longer set aside");
        }
        host.resume(restored);
    }

    /** The resource has been deleted. */
    void forget(Address address) {
        setAside.remove(address);
        faults.remove(address);
    }

    private void retry(Host host, SetAside aside) {
        if (!host.isRetired() && setAside.get(host.address) == aside) {
            host.block();
            load(host, null);
        }
    }

    /** With a reason, the machine is set aside instead. */
    private void load(Host host, @Nullable String reasonToSetAside) {
        var unused = CompletableFuture.supplyAsync(
                        () -> worker.roots.reload(host.address, reasonToSetAside, worker.cache), worker.readers)
                .whenCompleteAsync(
                        (restored, failure) -> {
                            if (failure != null) {
                                worker.owned.reload(partition, requireNonNullElse(failure.getCause(), failure));
                            } else if (host.isRetired()) {
                                worker.memory.adjustResident(-restored.residentBytes());
                            } else {
                                resume(host, restored);
                            }
                        },
                        worker.loop);
    }
}
