package io.khlong.internal.wire.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A body that stays in the socket until its handler asks for more. All but {@link #read} is for the connection's event loop. */
final class ArrivingBody implements BodyStream {
    private record Demand(Consumer<ByteBuffer> sink, CompletableFuture<Boolean> ended) {}

    private final Executor loop;
    private final Runnable onDemand;
    private @Nullable Demand demand;
    private @Nullable RuntimeException failure;
    private long receivedBytes;

    ArrivingBody(Executor loop, Runnable onDemand) {
        this.loop = loop;
        this.onDemand = onDemand;
    }

    @Override
    public CompletableFuture<Boolean> read(Consumer<ByteBuffer> sink) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        loop.execute(() -> {
            if (failure == null) {
                demand = new Demand(sink, ended);
                onDemand.run();
            } else {
                ended.completeExceptionally(failure);
            }
        });
        return ended;
    }

    boolean isWanted() {
        return demand != null;
    }

    long receivedBytes() {
        return receivedBytes;
    }

    /** Returns whether the handler took all of it. */
    boolean offer(ByteBuf content) {
        ByteBuffer bytes = content.nioBuffer();
        try {
            requireNonNull(demand).sink().accept(bytes);
        } catch (RuntimeException e) {
            fail(e);
            return false;
        }
        int taken = content.readableBytes() - bytes.remaining();
        receivedBytes += taken;
        content.skipBytes(taken);
        if (bytes.hasRemaining()) {
            takeDemand().complete(false);
        }
        return !bytes.hasRemaining();
    }

    void end() {
        takeDemand().complete(true);
    }

    void fail(RuntimeException cause) {
        failure = requireNonNullElse(failure, cause);
        if (demand != null) {
            takeDemand().completeExceptionally(failure);
        }
    }

    private CompletableFuture<Boolean> takeDemand() {
        CompletableFuture<Boolean> ended = requireNonNull(demand).ended();
        demand = null;
        return ended;
    }
}
