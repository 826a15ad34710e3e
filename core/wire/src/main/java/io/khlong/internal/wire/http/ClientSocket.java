package io.khlong.internal.wire.http;

import io.khlong.internal.wire.client.ClientIdentity;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerAdapter;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A client's socket, which is closed once it has been idle for long. Only its event loop may use it. Taking it out
 * of the pipeline leaves the socket to another protocol.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class ClientSocket extends ChannelHandlerAdapter {
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Checks are aligned to this interval, so that thousands of sockets wake their loop once between them. */
    private static final long BEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Far longer than SDKs keep an idle connection, so that it is they who close it. */
    private static final int IDLE_CHECKS = 20;

    final ServerState shared;
    private final Channel socket;

    /** Asked for at once, since a socket that has closed no longer tells. */
    private final @Nullable SocketAddress remote;

    private final Future<?> idleWatch;
    private boolean admitted;
    private boolean secure;
    private boolean everUsed;
    private int requestsInProgress;
    private int idleChecks;
    private @Nullable ClientIdentity client;

    ClientSocket(Channel socket, ServerState shared) {
        this.shared = shared;
        this.socket = socket;
        this.remote = socket.remoteAddress();
        this.admitted =
                shared.sockets().take(socket, 1, this::close) && shared.slots().take(socket, 1, this::close);
        EventLoop loop = socket.eventLoop();
        long first = CHECK_NANOS - Math.floorMod(loop.ticker().nanoTime(), BEAT_NANOS);
        this.idleWatch = loop.scheduleAtFixedRate(this::closeIfIdle, first, CHECK_NANOS, TimeUnit.NANOSECONDS);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        idleWatch.cancel(false);
    }

    /** For a protocol whose state takes more memory than one slot covers. */
    void takeMoreSlots(int count) {
        admitted = admitted && shared.slots().take(socket, count, this::close);
    }

    /** False if the server is full, so that requests are to be refused. */
    boolean isAdmitted() {
        return admitted;
    }

    void secured() {
        secure = true;
    }

    /** Settled before the first request is read, so any thread that has been handed one may ask. */
    boolean isSecure() {
        return secure;
    }

    /** The same object for as long as the socket's requests agree. Any thread may ask: a race only makes a second one. */
    ClientIdentity client(@Nullable String keyId, String agent) {
        ClientIdentity known = client;
        if (known == null || !known.matches(keyId, agent)) {
            String address = remote instanceof InetSocketAddress inet ? NetUtil.toAddressString(inet.getAddress()) : "";
            known = ClientIdentity.of(keyId, address, agent);
            client = known;
        }
        return known;
    }

    void requestBegan() {
        everUsed = true;
        requestsInProgress++;
    }

    void requestEnded() {
        requestsInProgress--;
        idleChecks = 0;
    }

    private void closeIfIdle() {
        if (requestsInProgress > 0) {
            return;
        }
        boolean scarce = shared.slots().areScarce() || shared.sockets().areScarce();
        if (++idleChecks > (scarce || !everUsed ? 1 : IDLE_CHECKS)) {
            close();
        }
    }

    private void close() {
        if (!idleWatch.isCancelled()) {
            socket.close();
        }
    }
}
