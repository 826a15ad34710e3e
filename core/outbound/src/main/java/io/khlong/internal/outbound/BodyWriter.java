package io.khlong.internal.outbound;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/** Feeds a body to the connection as fast as that takes it, and lets go of it at the end. */
final class BodyWriter implements AsyncEntityProducer {
    private static final int BUFFER_BYTES = 32 << 10;

    private final HttpCall call;
    private final LongAdder progress;
    private @Nullable InputStream in;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long unread;
    private boolean ended;

    BodyWriter(HttpCall call, LongAdder progress) {
        this.call = call;
        this.progress = progress;
        this.unread = call.body().length();
    }

    @Override
    public synchronized void produce(DataStreamChannel channel) throws IOException {
        while (!ended) {
            if (buffer.hasRemaining()) {
                int written = channel.write(buffer);
                progress.add(written);
                if (written == 0) {
                    return;
                }
            } else if (unread > 0) {
                fill();
            } else {
                channel.endStream();
                call.memory().written();
                releaseResources();
            }
        }
    }

    private void fill() throws IOException {
        if (in == null) {
            in = call.body().open();
            buffer = ByteBuffer.allocate((int) Math.min(unread, BUFFER_BYTES));
        }
        int count = in.readNBytes(buffer.array(), 0, (int) Math.min(unread, buffer.capacity()));
        if (count == 0) {
            throw new EOFException("The request's body is shorter than its length");
        }
        buffer.position(0).limit(count);
        unread -= count;
    }

    @Override
    public synchronized void releaseResources() {
        if (ended) {
            return;
        }
        ended = true;
        Closer.closeQuietly(in);
        in = null;
        buffer = ByteBuffer.allocate(0);
        call.body().discard();
        call.memory().sent();
    }

    @Override
    public synchronized int available() {
        return ended ? 0 : BUFFER_BYTES;
    }

    @Override
    public long getContentLength() {
        return call.body().length();
    }

    @Override
    public void failed(Exception cause) {
        releaseResources();
    }

    @Override
    public boolean isRepeatable() {
        return false;
    }

    @Override
    public boolean isChunked() {
        return false;
    }

    @Override
    public @Nullable String getContentType() {
        return null;
    }

    @Override
    public @Nullable String getContentEncoding() {
        return null;
    }

    @Override
    public Set<String> getTrailerNames() {
        return Set.of();
    }
}
