package io.khlong.internal.wire.http;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.admission.ReplyBudget;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.TimeUnit;

/**
 * Writes one connection's replies, and charges large ones to the {@link ReplyBudget} until they have left. Only the
 * connection's event loop may use it, unless a method says otherwise.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close shows as the channel going inactive.
final class Output {
    private static final long LINGER_SECONDS = 5;

    /** What becomes of the connection after a reply. */
    enum Then {
        STAY_OPEN,
        CLOSE,
        /** Closing over unread input would reset the connection, and the client would never see the reason. */
        LINGER
    }

    private final Channel channel;
    private final ServerState shared;
    private long reservedBytes;
    private boolean sharing;

    Output(Channel channel, ServerState shared) {
        this.channel = channel;
        this.shared = shared;
    }

    long reserve(long wantedBytes) {
        long granted = shared.replies().reserve(wantedBytes);
        reservedBytes += granted;
        return granted;
    }

    long share() {
        stopSharing();
        sharing = true;
        return shared.replies().join();
    }

    void stopSharing() {
        if (sharing) {
            sharing = false;
            shared.replies().leave();
        }
    }

    void writeContinue() {
        channel.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }

    void write(HttpRequest head, FullHttpResponse response, Then then) {
        if (head.method().equals(HttpMethod.HEAD)) {
            // Only the HTTP/1.1 codec would leave the body out by itself.
            response.content().clear();
        }
        if (then != Then.STAY_OPEN) {
            HttpUtil.setKeepAlive(response, false);
        } else if (!head.protocolVersion().isKeepAliveDefault()) {
            response.headers().add(HttpHeaderNames.CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        long bufferBytes = response.content().capacity();
        ChannelPromise written = charge(response.content().readableBytes());
        channel.writeAndFlush(response, written);
        if (then == Then.CLOSE) {
            written.addListener(ChannelFutureListener.CLOSE);
        } else if (then == Then.STAY_OPEN && bufferBytes > BodyBudget.UNBUDGETED_BYTES) {
            // Copying a large reply for the socket can fail for lack of memory, which leaves the channel active.
            written.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        } else if (then == Then.LINGER) {
            channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, TimeUnit.SECONDS);
        }
        shared.unread().watch(written, bufferBytes);
    }

    /** Starts a reply whose body goes on, and returns whether the connection can outlast it. Any thread may call it. */
    boolean beginParts(HttpRequest head, FullHttpResponse start, boolean knownLength) {
        // An HTTP/1.0 client knows no chunks, and takes the close for the end.
        boolean chunked = head.protocolVersion().isKeepAliveDefault();
        boolean keepAlive = chunked && HttpUtil.isKeepAlive(head);
        HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, start.status(), start.headers());
        if (!knownLength) {
            response.headers().remove(HttpHeaderNames.CONTENT_LENGTH);
            HttpUtil.setTransferEncodingChunked(response, chunked);
        }
        HttpUtil.setKeepAlive(response, keepAlive);
        channel.write(response);
        channel.writeAndFlush(new DefaultHttpContent(start.content()));
        return keepAlive;
    }

    ChannelFuture endParts() {
        return channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
    }

    /** Closes the connection once all that has been written has left. */
    void close() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /** The promise of a reply's write, which gives its part of the budget back. */
    private ChannelPromise charge(long bodyBytes) {
        long unreserved = bodyBytes - reservedBytes;
        if (unreserved > BodyBudget.UNBUDGETED_BYTES) {
            shared.replies().charge(unreserved);
            reservedBytes += unreserved;
        }
        long bytes = reservedBytes;
        reservedBytes = 0;
        ChannelPromise written = channel.newPromise();
        return bytes == 0
                ? written
                : written.addListener(done -> shared.replies().release(bytes));
    }
}
