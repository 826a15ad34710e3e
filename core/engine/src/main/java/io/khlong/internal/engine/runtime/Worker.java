package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** One loop and the partitions that it owns. Everything here is for that loop's thread, unless it says otherwise. */
final class Worker {
    private static final int DEFERRED_PER_PASS = 16;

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
    final OwnedPartitions owned;
    final Roots roots;
    final MemoryBudget memory;
    final ReadSlots readSlots;

    private final Deque<Runnable> deferred = new ArrayDeque<>();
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
        this.owned = new OwnedPartitions(this, committer, roots);
        this.roots = roots;
        this.memory = platform.memory();
        this.readSlots = new ReadSlots(loop);
        // Several loops would wait for the one thread that commits, but a single loop is busier than that thread.
        UnaryOperator<Section> prepare = platform.loops().size() > 1 ? store::prepare : UnaryOperator.identity();
        this.commits = new GroupCommit(loop, committer, prepare, cache, owned::reload);
        this.timers = new Timers(loop, clock);
        this.activity = new Activity(loop, commits);
    }

    /** Runs the call on this node, or fails it with {@code ifAbsent}. */
    void submit(Address address, Call<?> call, Supplier<RuntimeException> ifAbsent) {
        Partition partition = owned.serving(address.partition());
        if (partition == null) {
            call.failed(ifAbsent.get());
        } else {
            partition.host(address).submit(call);
        }
    }

    /** Runs the next step of some long work. The loop reads its sockets after every few such steps. */
    void afterOthers(Runnable step) {
        deferred.add(step);
        if (deferred.size() == 1) {
            loop.schedule(this::runDeferred, 0);
        }
    }

    private void runDeferred() {
        long startedAt = loop.monotonicMillis();
        for (int left = Math.min(DEFERRED_PER_PASS, deferred.size()); left > 0; left--) {
            // It is removed only after it has run, so that a step that defers another does not start a second pass.
            deferred.element().run();
            deferred.remove();
            if (loop.monotonicMillis() - startedAt > 1) {
                break;
            }
        }
        if (!deferred.isEmpty()) {
            loop.schedule(this::runDeferred, 0);
        }
    }

    Machine vacantMachine(Address address) {
        return roots.kindOf(address).vacant(address, cache);
    }

    boolean isStopping() {
        return stopping;
    }

    /** From now on every command finds that its time to wait is over. */
    void stopWaiting() {
        stopping = true;
        owned.partitions().forEach(Partition::wakeParkedCalls);
    }
}
