package io.khlong.internal.engine.runtime;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs state machines on a store: batching, commits, timers, fencing and recovery. Any thread may call it. */
public final class Engine {
    /** The version of the stored layout as a whole. Each record also carries a version of its own. */
    static final int FORMAT = 2;

    private final Store store;
    private final Executor readers;
    private final EngineClock clock;
    private final Committer committer;
    private final Roots roots;
    private final @Nullable Peers peers;
    private final List<Worker> workers = new ArrayList<>();
    private final MemoryBudget memory;
    private final AccountUsage accounts = new AccountUsage();
    final LongAdder spaceRefusals = new LongAdder();
    final boolean trial;

    /** A resource that is {@link SetAside}, and why. */
    public record Trouble(Address address, String reason) {}

    private Engine(Store store, Platform platform, List<MachineKind> kinds, @Nullable Peers peers) {
        this.peers = peers;
        this.trial = store instanceof TrialStore;
        this.store = store;
        this.readers = platform.readers();
        this.clock = new EngineClock(platform.wallClock(), store.get(Keyspace.CLOCK));
        this.committer = new Committer(store, platform.committer(), clock, peers == null);
        this.memory = platform.memory();
        this.roots = new Roots(store, kinds, memory);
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
        refuseNewerFormat(store.get(Keyspace.FORMAT));
        return new Engine(store, platform, kinds, null);
    }

    /** As {@link #open}, for one node of a cluster. It is not started, but told what to {@linkplain #hold hold}. */
    public static Engine openInCluster(Store store, Platform platform, List<MachineKind> kinds, Peers peers) {
        refuseNewerFormat(store.get(Keyspace.FORMAT));
        return new Engine(store, platform, kinds, peers);
    }

    /** A view of this engine's data, less the hidden resources, on which changes can be tried. */
    public TrialStore trialStore(Set<Address> hidden) {
        return new TrialStore(store, hidden);
    }

    /** As {@link #open}, but no message moves or expires: only {@link Machine#nextChangeAt} sets timers. */
    public static Engine openTrial(TrialStore store, Platform platform, List<MachineKind> kinds) {
        return new Engine(store, platform, kinds.stream().map(store::seeding).toList(), null);
    }

    /** Takes the value of {@link Keyspace#FORMAT}, and throws a {@link StoreException} if it is too new. */
    public static void refuseNewerFormat(byte @Nullable [] stored) {
        int format = stored == null ? FORMAT : new Decoder(stored, Integer.MAX_VALUE).version();
        if (format > FORMAT) {
            throw new StoreException("The data is in format " + format + ", but this Khlong reads only up to format "
                    + FORMAT + "; run the newer release that wrote it");
        }
    }

    /** Claims and loads every partition, blocking the caller. A command submitted afterwards finds them ready. */
    public CompletableFuture<Void> start() {
        long[] epochs = committer.claimNow(IntStream.range(0, Store.PARTITIONS).toArray());
        List<List<Roots.Restored>> machines = Stream.<List<Roots.Restored>>generate(ArrayList::new)
                .limit(Store.PARTITIONS)
                .toList();
        roots.forEach(root -> {
            int partition = root.address().partition();
            machines.get(partition).add(roots.restore(root, workerOf(partition).cache));
        });
        committer.writeHeader(0);
        return onEveryLoop((worker, done) -> {
            for (int partition = 0; partition < Store.PARTITIONS; partition++) {
                if (workerOf(partition) == worker) {
                    worker.owned.install(partition, epochs[partition], machines.get(partition));
                }
            }
            done.complete(Done.DONE);
        });
    }

    /**
     * Makes these the partitions that this node serves. New ones load in the background. The future completes when
     * all others have answered their commands and are gone, so that another node may be given them. Whatever was held
     * under another lease, or under one that has run out, is dropped at once.
     *
     * @param notBefore the latest time that their former owners can have seen
     */
    public CompletableFuture<Void> hold(BitSet partitions, Lease lease, long notBefore) {
        clock.keepUpWith(notBefore);
        BitSet all = (BitSet) partitions.clone();
        return onEveryLoop((worker, done) -> {
            BitSet own = new BitSet();
            all.stream().filter(partition -> workerOf(partition) == worker).forEach(own::set);
            var unused = worker.owned.hold(own, lease).thenRun(() -> done.complete(Done.DONE));
        });
    }

    /** Completes when every partition that this node should {@linkplain #hold hold} has been loaded. */
    public CompletableFuture<Void> whenLoaded() {
        return onEveryLoop((worker, done) -> worker.owned.whenLoaded(done));
    }

    /**
     * Runs a command on the machine at an address, on whichever node holds it. The future completes on a loop: with the reply or a
     * {@link Rejection} once the outcome is durable, or with an {@link UnavailableException}. Cancelling it withdraws a
     * command that has not run, or is parked.
     */
    public <R> CompletableFuture<R> submit(Address address, Command<?, R> command) {
        if (peers == null) {
            return submit(address, command, 0, Partition::unavailable);
        }
        roots.kindOf(address);
        Worker worker = workerOf(address.partition());
        RoutedCall<R> search = new RoutedCall<>(worker, peers, address, command);
        if (worker.loop.inLoop()) {
            search.attempt();
        } else {
            worker.loop.execute(search::attempt);
        }
        return search;
    }

    /** As {@link #submit}, but it fails with a {@link NotHereException} unless this node holds the address. */
    public <R> Pending<R> submitHere(Address address, Command<?, R> command, long waitedMillis) {
        return submit(address, command, waitedMillis, NotHereException::new);
    }

    private <R> Pending<R> submit(
            Address address, Command<?, R> command, long waitedMillis, Supplier<RuntimeException> ifAbsent) {
        Worker worker = workerOf(address.partition());
        Call<R> call = new Call<>(command, worker.loop, waitedMillis);
        // An unknown kind fails here, where the caller sees it.
        roots.kindOf(address);
        if (worker.loop.inLoop()) {
            worker.submit(address, call, ifAbsent);
        } else {
            worker.loop.execute(() -> worker.submit(address, call, ifAbsent));
        }
        return call;
    }

    /** The resources of one kind that live on this node, in no order. */
    public CompletableFuture<List<Address>> addresses(String kind) {
        Collection<Address> found = new ConcurrentLinkedQueue<>();
        return onEveryLoop((worker, done) -> {
                    worker.owned.partitions().stream()
                            .flatMap(Partition::addresses)
                            .filter(address -> address.kind().equals(kind))
                            .forEach(found::add);
                    done.complete(Done.DONE);
                })
                .thenApply(done -> List.copyOf(found));
    }

    /** The resources on this node that are set aside, in no order. */
    public CompletableFuture<List<Trouble>> setAside() {
        Collection<Trouble> found = new ConcurrentLinkedQueue<>();
        return onEveryLoop((worker, done) -> {
                    worker.owned.partitions().stream()
                            .flatMap(partition -> partition.recovery.setAside().stream())
                            .forEach(aside -> found.add(new Trouble(aside.address(), aside.reason())));
                    done.complete(Done.DONE);
                })
                .thenApply(done -> List.copyOf(found));
    }

    /** What the resources on this node {@linkplain Storing store}, by account. */
    public CompletableFuture<Map<String, Long>> storedBytes() {
        Map<String, Long> byAccount = new ConcurrentHashMap<>();
        return onEveryLoop((worker, done) -> {
                    worker.owned.partitions().forEach(partition -> partition.addStoredBytesTo(byAccount));
                    done.complete(Done.DONE);
                })
                .thenApply(done -> byAccount);
    }

    public AccountUsage accounts() {
        return accounts;
    }

    public MemoryBudget memory() {
        return memory;
    }

    /** As {@link Store#space}. */
    public @Nullable Space space() {
        return store.space();
    }

    /** How many calls have been refused for lack of space since the start. */
    public long spaceRefusals() {
        return spaceRefusals.sum();
    }

    public CommitLatency commitLatency() {
        return committer.latency.snapshot();
    }

    /** Reads durable state off the loops. It is for listings, which span partitions. */
    public <R> CompletableFuture<R> read(Function<StoreReader, R> reader) {
        return CompletableFuture.supplyAsync(() -> readNow(reader), readers);
    }

    private <R> R readNow(Function<StoreReader, R> reader) {
        try {
            return reader.apply(store);
        } catch (StoreException e) {
            if (peers == null) {
                throw e;
            }
            // The reason names the database and its user, which is for the log and not for callers.
            System.getLogger(Engine.class.getName()).log(Level.DEBUG, e.getMessage());
            throw new UnavailableException("The store cannot be read. Please retry.");
        }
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
                    worker.timers.fireAllDue();
                    worker.activity.whenSettled(done);
                }));
    }

    /** False while any partition is being loaded again after a fault, or this node is out of its cluster. */
    public boolean isReady() {
        return (peers == null || peers.isReady()) && workers.stream().noneMatch(worker -> worker.owned.hasFaults());
    }

    public int nodes() {
        return peers == null ? 1 : peers.nodes();
    }

    /** Empty unless this is a node of a cluster. */
    public List<Peers.Member> members() {
        return peers == null ? List.of() : peers.members();
    }

    /** Ends every wait, now and later, and completes when the commands in progress have been answered. */
    public CompletableFuture<Void> stop() {
        return onEveryLoop((worker, done) -> {
            worker.stopWaiting();
            if (peers != null) {
                peers.hurry(worker.loop);
            }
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
