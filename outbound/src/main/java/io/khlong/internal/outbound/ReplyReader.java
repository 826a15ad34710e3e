package io.khlong.internal.outbound;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.async.methods.AbstractBinResponseConsumer;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** Collects a reply, and hangs up on one that goes past its bound. */
final class ReplyReader extends AbstractBinResponseConsumer<Void> {
    private final int maxBytes;
    private final CompletableFuture<HttpReply> reply;
    private final Map<String, String> headers = new HashMap<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int status;

    ReplyReader(int maxBytes, CompletableFuture<HttpReply> reply) {
        this.maxBytes = maxBytes;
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
    protected void start(HttpResponse response, ContentType type) {
        status = response.getCode();
        for (Header header : response.getHeaders()) {
            headers.merge(header.getName().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + ", " + b);
        }
    }

    @Override
    protected int capacityIncrement() {
        return Integer.MAX_VALUE;
    }

    @Override
    protected void data(ByteBuffer source, boolean last) throws IOException {
        byte[] bytes = new byte[Math.min(source.remaining(), maxBytes - body.size())];
        source.get(bytes);
        body.writeBytes(bytes);
        if (source.hasRemaining()) {
            reply.complete(new HttpReply(status, headers, body.toByteArray(), true));
            throw new IOException("The reply is longer than " + maxBytes + " bytes");
        }
    }

    @Override
    protected @Nullable Void buildResult() {
        reply.complete(new HttpReply(status, headers, body.toByteArray(), false));
        return null;
    }

    @Override
    public void releaseResources() {}
}
