package io.khlong.internal.wire.http;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The listening socket and its event loops. It binds at once, so that a busy port is found early, and accepts later. */
public final class HttpServer implements AutoCloseable {

    private final EventLoopGroup loops;
    private final long bodyBudgetBytes;
    private final Channel listener;
    private volatile @Nullable Site site;

    /**
     * Binds the address.
     *
     * @param bodyBudgetBytes how much of large request bodies may be in progress at once. As much again is for
     *     large replies, and four times as much for the parts of streamed ones
     */
    public HttpServer(InetSocketAddress address, int loopCount, long bodyBudgetBytes) throws IOException {
        boolean epoll = Epoll.isAvailable();
        this.bodyBudgetBytes = bodyBudgetBytes;
        loops = new MultiThreadIoEventLoopGroup(
                loopCount,
                new DefaultThreadFactory("khlong-loop"),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new VersionSniffer(requireNonNull(site)));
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

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.localAddress();
    }

    public List<EventExecutor> loops() {
        List<EventExecutor> all = new ArrayList<>();
        loops.forEach(all::add);
        return all;
    }

    public void startAccepting(HttpHandler handler) {
        site = new Site(
                handler,
                new BodyBudget(bodyBudgetBytes),
                new ReplyBudget(bodyBudgetBytes),
                new BodyBudget(4 * bodyBudgetBytes));
        listener.config().setAutoRead(true);
    }

    public void stopAccepting() {
        listener.close().awaitUninterruptibly();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
