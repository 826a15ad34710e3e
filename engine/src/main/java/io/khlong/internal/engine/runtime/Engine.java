package io.khlong.internal.engine.runtime;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Runs state machines on a store: batching, commits, timers, fencing and recovery. Any thread may call it. */
public final class Engine {
    /** The version of the stored layout as a whole. Each record also carries a version of its own. */
    private static final int FORMAT = 1;

    private final Store store;
    private final Executor readers;
    private final EngineClock clock;
    private final Committer committer;
    private final Roots roots;
    private final List<Worker> workers = new ArrayList<>();

    private Engine(Store store, Platform platform, List<MachineKind> kinds) {
        this.store = store;
        this.readers = platform.readers();
        this.clock = new EngineClock(platform.wallClock(), store.get(Keyspace.CLOCK));
        this.committer = new Committer(store, platform.committer(), clock);
        this.roots = new Roots(store, kinds);
        for (Loop loop : platform.loops()) {
            workers.add(new Worker(this, loop, platform, store, clock, committer, roots));
        }
    }

    /**
     * Makes an engine that runs nothing until it is {@linkplain #start started}.
     *
     * @throws StoreException if the data is in a newer format, in which case nothing has been written
     */
    public static Engine open(Store store, Platform platform, List<MachineKind> kinds) {
        byte[] stored = store.get(Keyspace.FORMAT);
        int format = stored == null ? FORMAT : new Decoder(stored, Integer.MAX_VALUE).version();
        if (format > FORMAT) {
            throw new StoreException("The data is in format " + format + ", but this Khlong reads only up to format "
                    + FORMAT + "; run the newer release that wrote it");
        }
        return new Engine(store, platform, kinds);
    }

    /** Claims and loads every partition, blocking the caller. A command submitted afterwards finds them ready. */
    public CompletableFuture<Void> start() {
        long[] epochs = new long[Store.PARTITIONS];
        Arrays.setAll(epochs, committer::claimNow);
        List<Map<Address, Machine>> machines = roots.restoreAll(partition -> workerOf(partition).cache);
        committer.writeNow(new Write.Put(Keyspace.FORMAT, new Encoder(FORMAT).toBytes()));
        return onEveryLoop((worker, done) -> {
            for (int partition = 0; partition < Store.PARTITIONS; partition++) {
                if (workerOf(partition) == worker) {
                    worker.install(partition, epochs[partition], machines.get(partition));
                }
            }
            done.complete(Done.DONE);
        });
    }

    /**
     * Runs a command on the machine at an address. The future completes on that machine's loop: with the reply or a
     * {@link Rejection} once the outcome is durable, or with an {@link UnavailableException}. Cancelling it withdraws a
     * command that has not run, or is parked.
     */
    public <R> CompletableFuture<R> submit(Address address, Command<?, R> command) {
        Worker worker = workerOf(address.partition());
        Call<R> call = new Call<>(command, worker.loop);
        // An unknown kind fails here, where the caller sees it.
        roots.kindOf(address);
        if (worker.loop.inLoop()) {
            worker.submit(address, call);
        } else {
            worker.loop.execute(() -> worker.submit(address, call));
        }
        return call;
    }

    /** Reads durable state off the loops. It is for listings, which span partitions. */
    public <R> CompletableFuture<R> read(Function<StoreReader, R> reader) {
        return CompletableFuture.supplyAsync(() -> reader.apply(store), readers);
    }

    /** Epoch milliseconds on the injected clock. */
    public long now() {
        return clock.now();
    }

    /** Moves the clock forward for good, and completes when the timers that came due have run and are durable. */
    public CompletableFuture<Void> advanceClock(Duration jump) {
        check(!jump.isNegative(), "the clock never runs backwards");
        return committer
                .jumpClock(jump.toMillis())
                .thenCompose(jumped -> onEveryLoop((worker, done) -> {
                    worker.timers.fireDue();
                    worker.activity.whenSettled(done);
                }));
    }

    /** False while any partition is being loaded again after a fault. */
    public boolean isReady() {
        return workers.stream().allMatch(Worker::isServingAll);
    }

    /** Ends every wait, now and later, and completes when the commands in progress have been answered. */
    public CompletableFuture<Void> stop() {
        return onEveryLoop((worker, done) -> {
            worker.stopWaiting();
            worker.activity.whenSettled(done);
        });
    }

    private CompletableFuture<Void> onEveryLoop(BiConsumer<Worker, CompletableFuture<Done>> task) {
        List<CompletableFuture<Done>> all = new ArrayList<>();
        for (Worker worker : workers) {
            CompletableFuture<Done> done = new CompletableFuture<>();
            all.add(done);
            worker.loop.execute(() -> task.accept(worker, done));
        }
        return CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new));
    }

    private Worker workerOf(int partition) {
        return workers.get(partition % workers.size());
    }
}
