package io.khlong.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.cluster.peer.InboundPeer;
import io.khlong.internal.cluster.peer.Links;
import io.khlong.internal.cluster.peer.LocalNode;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Loop;
import io.khlong.internal.engine.runtime.NotHereException;
import io.khlong.internal.engine.runtime.Peers;
import io.khlong.internal.engine.runtime.Pending;
import io.khlong.internal.engine.store.Roster;
import io.khlong.internal.engine.store.StoreException;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** This server as one node of a cluster. Its life is {@link #join}, {@link #start}, {@link #handOver}, {@link #close}. */
public final class ClusterNode implements Peers, LocalNode, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ClusterNode.class.getName());
    private static final long STEP_MILLIS = 1_000;
    private static final long SOONEST_STEP_MILLIS = 20;
    private static final long JOIN_RETRY_MILLIS = 200;
    private static final long SETTLE_MILLIS = 3 * Roster.LEASE_MILLIS;
    private static final long MAX_BACKLOG_BYTES = Math.max(Runtime.getRuntime().maxMemory() / 8, 32 << 20);

    private final Roster roster;
    private final byte[] secret;
    private final Map<Loop, Links> links = new HashMap<>();
    private final Directory directory;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("khlong-cluster"));
    private final AtomicBoolean stepIsDue = new AtomicBoolean();
    private volatile CompletableFuture<Done> settled = new CompletableFuture<>();
    private volatile @Nullable Engine engine;
    private volatile @Nullable Coordinator coordinator;

    private ClusterNode(
            Roster roster, NodeIdentity identity, Map<Loop, EventLoop> loops, LongSupplier monotonicMillis) {
        this.roster = roster;
        this.secret = roster.secret();
        loops.forEach((loop, eventLoop) -> links.put(loop, new Links(eventLoop, secret)));
        this.directory = new Directory(
                roster,
                identity,
                monotonicMillis,
                ids -> links.forEach((loop, own) -> loop.execute(() -> own.keepOnly(ids))));
    }

    /**
     * Enters the roster. The engine is opened afterwards, when no node that could move its clock is left.
     *
     * @param loops the engine's, and the event loop behind each
     */
    public static ClusterNode join(
            Roster roster, NodeIdentity identity, Map<Loop, EventLoop> loops, LongSupplier monotonicMillis) {
        ClusterNode node = new ClusterNode(roster, identity, loops, monotonicMillis);
        node.directory.refresh();
        // Otherwise a start after a crash would wait out the grace that members give each other.
        roster.evictExpired();
        // A node that is in the way may have been killed, so it is given the time to expire.
        long giveUpAt = monotonicMillis.getAsLong() + Roster.LEASE_MILLIS + STEP_MILLIS;
        for (String refusal = node.directory.tryToJoin(); refusal != null; refusal = node.directory.tryToJoin()) {
            if (monotonicMillis.getAsLong() >= giveUpAt) {
                throw new StoreException(refusal);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(JOIN_RETRY_MILLIS));
        }
        return node;
    }

    /** The store's clock, which the nodes share. */
    public InstantSource clock() {
        return directory.clock;
    }

    /** Takes over a connection whose first byte was {@link InboundPeer#FIRST_BYTE}. */
    public void accept(Channel channel) {
        InboundPeer.serve(channel, this, secret, MAX_BACKLOG_BYTES);
    }

    /** Lets other nodes connect, and only then asks for partitions. */
    public void start(Engine opened, Runnable acceptPeers) {
        engine = opened;
        acceptPeers.run();
        coordinator = new Coordinator(roster, opened, directory, this::stepSoon);
        var unused = thread.scheduleWithFixedDelay(this::step, 0, STEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Blocks until this node serves its share. It can forward calls meanwhile, so it does not wait for ever. */
    public void awaitShare() {
        await(
                settled.thenCompose(done -> requireNonNull(engine).whenLoaded()),
                "Starting without this node's share of the partitions");
    }

    @Override
    public boolean isReady() {
        Coordinator running = coordinator;
        return running != null && !running.isLeaving() && directory.membership().holds();
    }

    private void step() {
        stepIsDue.set(false);
        Coordinator running = coordinator;
        try {
            // A node that has lost its lease has nothing to hand over, and no way to do it.
            if (running != null && (running.step() || (running.isLeaving() && !isWorthWaiting()))) {
                settled.complete(Done.DONE);
            }
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "Cannot coordinate with the other nodes", e);
        }
    }

    private void stepSoon() {
        try {
            if (!stepIsDue.get() && !stepIsDue.getAndSet(true)) {
                var unused = thread.schedule(this::step, SOONEST_STEP_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (RejectedExecutionException e) {
            // The node has left.
        }
    }

    @Override
    public <R> CompletableFuture<R> forward(Loop loop, Address address, Command<?, R> command, long waitedMillis) {
        Optional<Roster.Member> owner = directory.otherOwnerOf(address.partition());
        return lookAgainIfMissed(
                owner.isEmpty()
                        ? CompletableFuture.failedFuture(new NotHereException())
                        : requireNonNull(links.get(loop)).forward(owner.get(), address, command, waitedMillis));
    }

    @Override
    public Pending<?> run(Address address, Command<?, ?> command, long waitedMillis) {
        return lookAgainIfMissed(requireNonNull(engine).submitHere(address, command, waitedMillis));
    }

    /** Nodes tell each other nothing of ownership. A command that misses shows that one of the two is out of date. */
    private <F extends CompletableFuture<?>> F lookAgainIfMissed(F reply) {
        var unused = reply.whenComplete((value, failure) -> {
            if (failure instanceof NotHereException) {
                stepSoon();
            }
        });
        return reply;
    }

    @Override
    public List<Peers.Member> members() {
        return directory.describeMembers();
    }

    @Override
    public int nodes() {
        return directory.members();
    }

    @Override
    public boolean isWorthWaiting() {
        return directory.membership().holds();
    }

    @Override
    public long id() {
        return directory.membership().nodeId;
    }

    /** Nodes that join from now on are compared with these. Nodes change one by one, so a difference is only logged. */
    public void changeSettings(NodeIdentity.Settings settings) {
        CompletableFuture.runAsync(() -> publish(settings), thread).join();
    }

    private void publish(NodeIdentity.Settings settings) {
        try {
            directory
                    .changeSettings(settings)
                    .forEach((url, difference) -> LOG.log(
                            Level.WARNING,
                            "Until the node at " + url + " is reloaded too, "
                                    + difference.split("\\. To ", 2)[0]));
        } catch (StoreException e) {
            LOG.log(Level.WARNING, "Cannot record this node's new settings; reload it again. " + e.getMessage());
        }
    }

    /** Blocks until the other nodes, if there are any, have been given this node's partitions. */
    public void handOver() {
        requireNonNull(coordinator).startLeaving();
        if (!directory.membership().holds()) {
            return;
        }
        CompletableFuture<Done> handedOver = new CompletableFuture<>();
        thread.execute(() -> {
            settled = handedOver;
            step();
        });
        await(handedOver, "Stopping without having handed over");
    }

    @Override
    public void hurry(Loop loop) {
        requireNonNull(links.get(loop)).hurry();
    }

    private static void await(CompletableFuture<?> work, String warning) {
        if (!work.thenApply(done -> true)
                .completeOnTimeout(false, SETTLE_MILLIS, TimeUnit.MILLISECONDS)
                .join()) {
            LOG.log(Level.WARNING, warning);
        }
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(this::leave, thread).join();
    }

    private void leave() {
        thread.shutdown();
        // A step that is already scheduled still runs after a shutdown.
        coordinator = null;
        // From here on the engine answers nothing, so what is left of its partitions can be freed.
        directory.membership().end();
        Engine opened = engine;
        try {
            roster.leave(opened == null ? 0 : opened.now());
        } catch (StoreException e) {
            LOG.log(Level.WARNING, "Leaving without notice, so the lease has to run out. " + e.getMessage());
        }
    }
}
