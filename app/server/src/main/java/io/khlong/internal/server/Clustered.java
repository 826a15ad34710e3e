package io.khlong.internal.server;

import io.khlong.internal.cluster.ClusterNode;
import io.khlong.internal.cluster.NodeIdentity;
import io.khlong.internal.cluster.peer.InboundPeer;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Loop;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.store.postgres.PostgresStore;
import io.khlong.internal.wire.http.HttpServer;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A server that is a node of the cluster on a PostgreSQL database. No other kind loads this class. */
record Clustered(Store store, InstantSource wallClock, ClusterNode node, HttpServer http, SharedSettings settings)
        implements Deployment {
    /** A read is mostly a wait for the network, so there are more threads for it than cores. */
    static final int READERS = 8;

    private static final System.Logger LOG = System.getLogger(Clustered.class.getName());

    static Deployment join(
            DatabaseOptions database, ServerOptions options, HttpServer http, Consumer<Runnable> onClose) {

        PostgresStore store = OfflineStore.open(database, READERS);
        onClose.accept(store::close);
        // A key file that does not open the data is refused at once, and for that reason.
        var unused = StoreEncryption.over(store, options.encryptionKeyFile());
        Map<Loop, EventLoop> loops = new HashMap<>();
        http.loops().forEach(loop -> loops.put(new NettyLoop(loop), (EventLoop) loop));
        SharedSettings settings = new SharedSettings(
                options, database.changingSettings(), store.roster().secret());
        NodeIdentity identity =
                new NodeIdentity(advertisedUrl(database, http.address()), options.testControls(), settings);
        ClusterNode node = ClusterNode.join(store.roster(), identity, loops, NettyLoop::ticksMillis);
        onClose.accept(node::close);
        boolean injected = !options.wallClock().equals(InstantSource.system());
        return new Clustered(store, injected ? options.wallClock() : node.clock(), node, http, settings);
    }

    private static String advertisedUrl(DatabaseOptions database, InetSocketAddress bound) {
        URI given = database.advertiseUrl();
        if (given != null) {
            return given.toString();
        }
        try {
            InetAddress host = bound.getAddress().isAnyLocalAddress() ? InetAddress.getLocalHost() : bound.getAddress();
            if (host.isLoopbackAddress() && !bound.getAddress().isLoopbackAddress()) {
                LOG.log(
                        Level.WARNING,
                        "This machine's name stands for " + host.getHostAddress()
                                + ", where no other machine can reach this node; set --advertise-url");
            }
            return "http://" + NetUtil.toSocketAddressString(host.getHostAddress(), bound.getPort());
        } catch (UnknownHostException e) {
            throw new StartException(
                    "This machine's name has no address; say where other nodes reach it with --advertise-url", e);
        }
    }

    @Override
    public Engine openEngine(Store used, Platform platform, List<MachineKind> kinds) {
        return Engine.openInCluster(used, platform, kinds, node);
    }

    @Override
    public void start(Engine engine) {
        node.start(engine, () -> http.divert(InboundPeer.FIRST_BYTE, node::accept));
        node.awaitShare();
    }

    @Override
    public void keysChanged(List<AccessKey> keys) {
        node.changeSettings(settings.withKeys(keys));
    }

    @Override
    public void handOver() {
        node.handOver();
    }
}
