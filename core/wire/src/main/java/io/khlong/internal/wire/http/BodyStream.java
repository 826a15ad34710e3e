package io.khlong.internal.wire.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A request's body, as it was sent. Any thread may use it, one call after another. */
public interface BodyStream {
    /**
     * Offers the sink what arrives. It completes with false as soon as the sink leaves bytes in a buffer, and with true
     * at the end of the body. It fails with what the sink throws, or with a {@link BodyException}.
     */
    CompletableFuture<Boolean> read(Consumer<ByteBuffer> sink);

    /** A body that has arrived whole. */
    static BodyStream of(byte[] body) {
        ByteBuffer rest = ByteBuffer.wrap(body);
        return sink -> {
            try {
                sink.accept(rest);
                return completedFuture(!rest.hasRemaining());
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            }
        };
    }
}
