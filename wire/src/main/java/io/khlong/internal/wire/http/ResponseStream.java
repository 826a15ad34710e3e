package io.khlong.internal.wire.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The rest of a response that is sent in parts. Any thread may use it, one call after another. */
public final class ResponseStream {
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
    public CompletableFuture<Boolean> write(Consumer<OutputStream> partWriter) {
        CompletableFuture<Boolean> sent = new CompletableFuture<>();
        ChannelFuture written = channel.writeAndFlush(new DefaultHttpContent(Response.bufferOf(partWriter)));
        Connection.cutOffIfStalled(written);
        written.addListener(done -> sent.complete(done.isSuccess()));
        return sent;
    }

    /** Must be called once, even if the client has gone. */
    public void end() {
        end.run();
    }
}
