package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.store.Store;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** One loop and the partitions that it owns. Everything here is for that loop's thread, unless it says otherwise. */
final class Worker {
    private static final System.Logger LOG = System.getLogger(Worker.class.getName());
    private static final long RELOAD_RETRY_MILLIS = 500;

    final Engine engine;
    final Loop loop;
    final Store store;
    final Executor readers;
    final EngineClock clock;
    final RandomGenerator random;
    final Cache cache;
    final GroupCommit commits;
    final Timers timers;
    final Activity activity;
    private final Committer committer;
    private final Roots roots;
    private final Map<Integer, Partition> partitions = new HashMap<>();
    private final AtomicInteger reloading = new AtomicInteger();
    private boolean stopping;

    Worker(
            Engine engine,
            Loop loop,
            Platform platform,
            Store store,
            EngineClock clock,
            Committer committer,
            Roots roots) {
        this.engine = engine;
        this.loop = loop;
        this.store = store;
        this.readers = platform.readers();
        this.clock = clock;
        this.random = platform.randoms().get();
        this.cache = new Cache(platform.cacheBytes() / platform.loops().size());
        this.committer = committer;
        this.roots = roots;
        this.commits = new GroupCommit(loop, committer, cache, this::reload);
        this.timers = new Timers(loop, clock);
        this.activity = new Activity(loop, commits);
    }

    void submit(Address address, Call<?> call) {
        Partition partition = partitions.get(address.partition());
        if (partition == null) {
            call.failed(Partition.unavailable());
        } else {
            partition.host(address).submit(call);
        }
    }

    Machine vacantMachine(Address address) {
        return roots.kindOf(address).vacant(address, cache);
    }

    void install(int number, long epoch, Map<Address, Machine> machines) {
        Partition partition = new Partition(this, number, epoch);
        partitions.put(number, partition);
        partition.adopt(machines);
    }

    /** Memory may now differ from the store, so the partition is dropped and read again under a new epoch. */
    void reload(Partition partition, Throwable cause) {
        if (partitions.remove(partition.number, partition)) {
            LOG.log(Level.ERROR, "Reloading partition " + partition.number + " from the store", cause);
            reloading.incrementAndGet();
            partition.discard();
            // A fault that comes straight back, as from a timer, must not make the loop spin.
            loop.schedule(
                    () -> load(partition.number, RELOAD_RETRY_MILLIS), partition.epoch > 2 ? RELOAD_RETRY_MILLIS : 0);
        }
    }

    private void load(int number, long retryMillis) {
        record Loaded(long epoch, Map<Address, Machine> machines) {}
        var unused = committer
                .claim(number)
                .thenApplyAsync(epoch -> new Loaded(epoch, roots.restorePartition(number, cache)), readers)
                .whenCompleteAsync(
                        (loaded, failure) -> {
                            if (failure == null) {
                                reloading.decrementAndGet();
                                install(number, loaded.epoch(), loaded.machines());
                            } else {
                                LOG.log(
                                        retryMillis == RELOAD_RETRY_MILLIS ? Level.ERROR : Level.DEBUG,
                                        "Cannot load partition " + number + ": " + failure.getMessage());
                                loop.schedule(() -> load(number, 2 * RELOAD_RETRY_MILLIS), retryMillis);
                            }
                        },
                        loop);
    }

    /** Any thread may ask. */
    boolean isServingAll() {
        return reloading.get() == 0;
    }

    boolean isStopping() {
        return stopping;
    }

    /** From now on every command finds that its time to wait is over. */
    void stopWaiting() {
        stopping = true;
        List.copyOf(partitions.values()).forEach(Partition::wakeParkedCalls);
    }
}
