package io.khlong.internal.wire.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The rest of a response that is sent in parts. Any thread may use it, one call after another. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close shows as the channel going inactive.
public final class ResponseStream {
    private static final long STALL_MINUTES = 5;

    private final Channel channel;
    private final Runnable end;

    ResponseStream(Channel channel, Runnable end) {
        this.channel = channel;
        this.end = end;
    }

    /**
     * Completes with true once the part has left for the socket, which waits on the client's flow control in either
     * version of HTTP, and with false if the client has gone. A client that takes nothing for minutes is cut off.
     */
    public CompletableFuture<Boolean> write(byte[] part) {
        CompletableFuture<Boolean> sent = new CompletableFuture<>();
        ChannelFuture written = channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(part)));
        if (!written.isDone()) {
            Runnable close = channel::close;
            Future<?> cutOff = channel.eventLoop().schedule(close, STALL_MINUTES, TimeUnit.MINUTES);
            written.addListener(done -> cutOff.cancel(false));
        }
        written.addListener(done -> sent.complete(done.isSuccess()));
        return sent;
    }

    /** Must be called once, even if the client has gone. */
    public void end() {
        end.run();
    }
}
