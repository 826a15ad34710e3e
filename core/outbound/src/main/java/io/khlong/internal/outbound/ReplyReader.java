package io.khlong.internal.outbound;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Collects a reply, and hangs up on one that goes past its bound. The library's own readers fail on an unknown charset. */
final class ReplyReader implements AsyncResponseConsumer<Void> {
    /** A reply up to this size is part of what any connection holds. */
    static final int SMALL_BYTES = 8 << 10;

    private final int maxBytes;
    private final CallMemory memory;
    private final LongAdder progress;
    private final CompletableFuture<HttpReply> reply;
    private final Map<String, String> headers = new HashMap<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int status;
    private List<String> cookies = List.of();
    private long expectedBytes;
    private boolean askedForMemory;
    private @Nullable FutureCallback<Void> exchange;

    ReplyReader(HttpCall call, LongAdder progress, CompletableFuture<HttpReply> reply) {
        this.maxBytes = call.maxReplyBytes();
        this.memory = call.memory();
        this.progress = progress;
        this.reply = reply;
    }

    /** Passes on the failures that come before there is a reply to read. */
    static FutureCallback<Void> failing(CompletableFuture<HttpReply> reply) {
        return new FutureCallback<>() {
            @Override
            public void completed(Void nothing) {}

            @Override
            public void failed(Exception cause) {
                reply.completeExceptionally(cause);
            }

            @Override
            public void cancelled() {
                reply.completeExceptionally(new CallFailedException("The call was cancelled", true));
            }
        };
    }

    @Override
    public void consumeResponse(
            HttpResponse response, @Nullable EntityDetails entity, HttpContext context, FutureCallback<Void> callback) {
        exchange = callback;
        status = response.getCode();
        expectedBytes = entity == null || entity.getContentLength() < 0
                ? maxBytes
                : Math.min(maxBytes, entity.getContentLength());
        cookies = Stream.of(response.getHeaders("Set-Cookie"))
                .map(Header::getValue)
                .toList();
        for (Header header : response.getHeaders()) {
            headers.merge(header.getName().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + ", " + b);
        }
        if (entity == null) {
            streamEnd(List.of());
        }
    }

    @Override
    public void informationResponse(HttpResponse response, HttpContext context) {}

    @Override
    public void updateCapacity(CapacityChannel channel) {
        if (!askedForMemory) {
            askedForMemory = true;
            memory.beforeLargeReply(expectedBytes, () -> {
                try {
                    // The wait was not the other end's doing, so it does not count as a stall.
                    progress.add(Integer.MAX_VALUE);
                    channel.update(Integer.MAX_VALUE);
                } catch (IOException e) {
                    failed(e);
                }
            });
        }
    }

    @Override
    public void consume(ByteBuffer source) throws IOException {
        byte[] bytes = new byte[Math.min(source.remaining(), maxBytes - body.size())];
        source.get(bytes);
        body.writeBytes(bytes);
        progress.add(bytes.length);
        if (source.hasRemaining()) {
            reply.complete(new HttpReply(status, headers, cookies, body.toByteArray(), true));
            throw new IOException("The reply is longer than " + maxBytes + " bytes");
        }
    }

    @Override
    public void streamEnd(@Nullable List<? extends Header> trailers) {
        reply.complete(new HttpReply(status, headers, cookies, body.toByteArray(), false));
        requireNonNull(exchange).completed(null);
    }

    @Override
    public void failed(Exception cause) {
        reply.completeExceptionally(cause);
    }

    @Override
    public void releaseResources() {}
}
