package io.khlong.internal.wire.http;

import io.khlong.internal.wire.admission.Capacity;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The listening socket and its event loops. It binds at once, so that a busy port is found early, and accepts later. */
public final class HttpServer implements AutoCloseable {

    /**
     * Clients that are answered together send again together. If the loop read them all before it began a commit, it
     * would be idle while that commit synced.
     */
    private static final int SOCKETS_PER_TURN = 16;

    static {
        // Netty wants a hardware address only for its channels' ids, and warns on a machine that has none.
        System.getProperties().putIfAbsent("io.netty.machineId", "02:00:00:00:00:01");
    }

    private final EventLoopGroup loops;
    private final Capacity capacity;
    private final Channel listener;

    private final CompletableFuture<ServerState> shared = new CompletableFuture<>();
    private volatile @Nullable Supplier<PortSharing> diversions;

    public HttpServer(InetSocketAddress address, int loopCount, Capacity capacity) throws IOException {
        boolean epoll = Epoll.isAvailable();
        this.capacity = capacity;
        loops = new MultiThreadIoEventLoopGroup(
                loopCount,
                new DefaultThreadFactory("khlong-loop"),
                epoll
                        ? EpollIoHandler.newFactory(SOCKETS_PER_TURN, DefaultSelectStrategyFactory.INSTANCE)
                        : NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        welcome(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        listener = bound.channel();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
    }

    private void welcome(Channel channel) {
        Supplier<PortSharing> first = diversions;
        if (first != null) {
            channel.pipeline().addLast(first.get());
        }
        if (shared.isDone()) {
            serve(channel);
        } else {
            channel.pipeline().addLast(new EarlyClient(shared, this::serve));
        }
    }

    private void serve(Channel channel) {
        ClientSocket peer = new ClientSocket(channel, shared.join());
        channel.pipeline().addLast(peer, new VersionSniffer(peer));
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.localAddress();
    }

    public List<EventExecutor> loops() {
        List<EventExecutor> all = new ArrayList<>();
        loops.forEach(all::add);
        return all;
    }

    /** From now on, connections that start with this byte go to another protocol. HTTP's wait to be accepted. */
    public void divert(byte firstByte, Consumer<Channel> protocol) {
        diversions = () -> new PortSharing(firstByte, protocol);
        listener.config().setAutoRead(true);
    }

    /** With TLS, a client may still speak plain HTTP. The handler can tell, and decides. */
    public void startAccepting(HttpHandler handler, @Nullable Tls tls) {
        shared.complete(ServerState.of(handler, tls, capacity));
        listener.config().setAutoRead(true);
    }

    public void stopAccepting() {
        listener.close().awaitUninterruptibly();
    }

    /** Closes each connection once the request that is on it, if any, has been read and answered. */
    public CompletableFuture<Void> finishConnections() {
        return shared.join().connections().finishAll();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
        var unused =
                shared.thenAccept(served -> Optional.ofNullable(served.tls()).ifPresent(Tls::close));
    }
}
