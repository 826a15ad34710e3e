package io.khlong.internal.system.simulation;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Lease;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Three servers on one store. This class plays the leases, which grant blocks of partitions. It gives a block to another
 * server only when the last one has let it go or has lost its lease, and it tells nobody but the new owner.
 */
final class ThreeServers implements Deployment {
    private static final int SERVERS = 3;
    private static final int BLOCKS = 8;
    private static final int BLOCK_SIZE = Store.PARTITIONS / BLOCKS;

    private static final class Grant implements Lease {
        boolean revoked;

        @Override
        public boolean holds() {
            return !revoked;
        }
    }

    private final class Server {
        final Node node = new Node(world, new OwnersStore(this), network);
        final BitSet partitions = new BitSet();
        Grant grant = new Grant();

        CompletableFuture<Void> announce(long notBefore) {
            return node.engine.hold(partitions, grant, notBefore);
        }
    }

    private final World world;
    private final Network network;
    private final List<Server> servers = new ArrayList<>();
    private final Server[] owners = new Server[BLOCKS];

    /** The latest time that a former owner can have seen. */
    private long notBefore;

    /** The one fault that is under way, as the steps that are left of it. */
    private final Deque<Runnable> aftermath = new ArrayDeque<>();

    ThreeServers(World world) {
        this.world = world;
        this.network = new Network(world, this::ownerOf);
        start();
    }

    private Node ownerOf(Address address) {
        Server owner = owners[address.partition() / BLOCK_SIZE];
        return owner == null ? null : owner.node;
    }

    @Override
    public List<Node> nodes() {
        return servers.stream().map(server -> server.node).toList();
    }

    @Override
    public void misbehave() {
        network.setReliable(false);
        if (!aftermath.isEmpty()) {
            aftermath.remove().run();
            return;
        }
        Server server = world.oneOf(servers);
        switch (world.random.nextInt(6)) {
            case 0 -> crash(server);
            case 1 -> freeze(server);
            case 2 -> cutOff(server);
            case 3 -> depose(server);
            case 4 -> handOver(world.random.nextInt(BLOCKS), server);
            default -> {
                world.count("clock skew");
                server.node.skewMillis = world.random.nextInt(-2_000, 2_000);
            }
        }
    }

    private void crash(Server server) {
        world.count("crash");
        kill(server);
        later(() -> {
            reassign(server);
            world.store.heal();
            Server fresh = new Server();
            servers.add(fresh);
            handOver(world.random.nextInt(BLOCKS), fresh);
        });
    }

    /** It wakes with memory and commits from before it lost its partitions. */
    private void freeze(Server server) {
        world.count("frozen owner");
        server.node.process.freeze(true);
        later(() -> reassign(server));
        later(() -> server.node.process.freeze(false));
        later(() -> rejoin(server));
    }

    /** It goes on answering calls, while its commits are stuck on their way to the store. */
    private void cutOff(Server server) {
        world.count("owner cut off from the store");
        server.node.process.committer().hold(true);
        later(() -> reassign(server));
        later(() -> server.node.process.committer().hold(false));
        later(() -> rejoin(server));
    }

    /** It runs on for a while, with its memory, before it learns that it has been replaced. */
    private void depose(Server server) {
        world.count("deposed owner");
        reassign(server);
        IntStream.range(0, 8).forEach(step -> later(() -> {}));
        later(() -> rejoin(server));
    }

    private void rejoin(Server server) {
        server.grant = new Grant();
        var unused = server.announce(notBefore);
    }

    private void handOver(int block, Server to) {
        Server from = owners[block];
        if (from == to) {
            return;
        }
        world.count("hand-over");
        from.partitions.clear(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE);
        CompletableFuture<Void> released = from.announce(0);
        later(() -> {
            world.runUntil(released::isDone);
            notBefore = Math.max(notBefore, from.node.engine.now());
            grant(block, to);
        });
    }

    /** The next step of a fault comes within moments, or else with the next fault. */
    private void later(Runnable step) {
        aftermath.add(step);
        world.soon(() -> {
            if (aftermath.peek() == step) {
                aftermath.remove().run();
            }
        });
    }

    private void reassign(Server lost) {
        lost.grant.revoked = true;
        lost.partitions.clear();
        notBefore = Math.max(notBefore, lost.node.engine.now());
        List<Server> others = servers.stream().filter(server -> server != lost).toList();
        IntStream.range(0, BLOCKS)
                .filter(block -> owners[block] == lost)
                .forEach(block -> grant(block, world.oneOf(others)));
    }

    private void grant(int block, Server to) {
        owners[block] = to;
        to.partitions.set(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE);
        var unused = to.announce(notBefore);
    }

    private void kill(Server server) {
        world.noteClocks();
        servers.remove(server);
        server.node.kill();
        network.disconnect(server.node);
    }

    @Override
    public void heal() {
        network.setReliable(true);
        while (!aftermath.isEmpty()) {
            aftermath.remove().run();
        }
        for (Server server : servers) {
            world.runUntil(server.node.engine.whenLoaded()::isDone);
        }
        // With all clocks at one time, it makes no difference which server is given a partition next.
        servers.forEach(server -> server.node.skewMillis = 0);
        servers.forEach(server -> notBefore = Math.max(notBefore, server.node.engine.now()));
        for (Server server : servers) {
            var unused = server.announce(notBefore);
        }
    }

    @Override
    public void restart() {
        List.copyOf(servers).forEach(this::kill);
        start();
    }

    private void start() {
        IntStream.range(0, SERVERS).forEach(i -> servers.add(new Server()));
        IntStream.range(0, BLOCKS).forEach(block -> grant(block, world.oneOf(servers)));
        heal();
    }

    /** The store as one server sees it. Like a shared database, it lets only a partition's owner claim it. */
    private final class OwnersStore implements Store {
        private final Server server;

        OwnersStore(Server server) {
            this.server = server;
        }

        @Override
        public long claim(int partition) {
            if (owners[partition / BLOCK_SIZE] != server) {
                throw new StoreException("Partition " + partition + " belongs to another node");
            }
            return world.store.claim(partition);
        }

        @Override
        public List<CommitOutcome> commit(List<Section> sections) {
            return world.store.commit(sections);
        }

        @Override
        public boolean mayContain(Key key) {
            return true;
        }

        @Override
        public byte[] get(Key key) {
            return world.store.get(key);
        }

        @Override
        public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
            return world.store.scan(from, to, maxRows, maxBytes);
        }

        @Override
        public void close() {}
    }
}
