package io.khlong.internal.wire.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.admission.UnreadReplies;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.util.concurrent.Future;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The rest of a response that is sent in parts. Any thread may use it, one call after another. */
public final class ResponseStream {
    /** How long an unread part may keep its memory from others who wait for it. */
    private static final long CONTESTED_SECONDS = 5;

    private final Channel channel;
    private final BodyBudget budget;
    private final UnreadReplies unread;
    private final AtomicLong reservedBytes = new AtomicLong();
    private final Runnable end;

    ResponseStream(Channel channel, ServerState shared, Runnable end) {
        this.budget = shared.streamedParts();
        this.unread = shared.unread();
        this.channel = channel;
        this.end = end;
    }

    /**
     * Sets memory aside until the next part has been sent, and completes with how large its content may be. That is at
     * least what is needed, and what is wanted if memory is ample. Only a large need ever waits.
     */
    public CompletableFuture<Long> makeRoom(long neededBytes, long wantedBytes) {
        releaseRoom();
        long bytes = Math.max(neededBytes, wantedBytes);
        if (neededBytes <= BodyBudget.UNBUDGETED_BYTES) {
            boolean reserved = bytes > BodyBudget.UNBUDGETED_BYTES && budget.reserveIfAmple(bytes);
            reservedBytes.set(reserved ? bytes : 0);
            return completedFuture(reserved ? bytes : BodyBudget.UNBUDGETED_BYTES);
        }
        CompletableFuture<Long> room = new CompletableFuture<>();
        Runnable granted = () -> {
            reservedBytes.set(bytes);
            room.complete(bytes);
        };
        if (budget.reserve(bytes, () -> channel.eventLoop().execute(granted))) {
            granted.run();
        }
        return room;
    }

    /**
     * Completes with true once the part has left for the socket, which waits on the client's flow control in either
     * version of HTTP, and with false if the client has gone. A client that takes nothing for minutes is cut off.
     */
    public CompletableFuture<Boolean> write(Consumer<OutputStream> partWriter) {
        return write(Response.bufferOf(partWriter));
    }

    /** The same for bytes that are at hand, and do not change. */
    public CompletableFuture<Boolean> write(List<ByteBuffer> pieces) {
        return write(Unpooled.wrappedBuffer(pieces.toArray(ByteBuffer[]::new)));
    }

    private CompletableFuture<Boolean> write(ByteBuf part) {
        CompletableFuture<Boolean> sent = new CompletableFuture<>();
        long unbudgetedBytes = reservedBytes.get() > 0 ? 0 : part.capacity();
        ChannelFuture written = channel.writeAndFlush(new DefaultHttpContent(part));
        unread.watch(written, unbudgetedBytes);
        if (reservedBytes.get() > 0 && !written.isDone()) {
            Future<?> watch = channel.eventLoop()
                    .scheduleWithFixedDelay(this::giveWayIfContested, CONTESTED_SECONDS, 1, TimeUnit.SECONDS);
            written.addListener(done -> watch.cancel(false));
        }
        written.addListener(done -> {
            releaseRoom();
            sent.complete(done.isSuccess());
        });
        return sent;
    }

    private void giveWayIfContested() {
        if (budget.hasWaiters()) {
            var unused = channel.close();
        }
    }

    private void releaseRoom() {
        long bytes = reservedBytes.getAndSet(0);
        if (bytes > 0) {
            budget.release(bytes);
        }
    }

    /** Ends it in place of {@link #end}, so that the client cannot take what it has for the whole. */
    public void abort() {
        UnreadReplies.cutOff(channel);
        end();
    }

    /** Must be called once, even if the client has gone. */
    public void end() {
        releaseRoom();
        end.run();
    }
}
