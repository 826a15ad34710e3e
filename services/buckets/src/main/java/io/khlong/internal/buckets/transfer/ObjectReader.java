package io.khlong.internal.buckets.transfer;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.ResponseStream;
import io.khlong.internal.wire.rest.BodyPart;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range of an {@linkplain ObjectCommands.Open opened} object straight from the store, so that a download takes no
 * turns from its bucket. It must be closed. Any thread may use it, one call after another.
 */
public final class ObjectReader implements AutoCloseable {
    private static final long RENEW_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** How much of a download is read at once while there is memory to spare. */
    private static final int READ_AHEAD_BYTES = 4 * Blob.CHUNK_BYTES;

    private static final int PARTS_KEPT = 16;

    /** The bytes of one chunk that are wanted. */
    private record Slice(Key chunk, int from, int length) {}

    private final ObjectTransfers transfers;
    private final ObjectCommands.Opened opened;
    private final Address bucket;
    private final AtomicBoolean closed = new AtomicBoolean();
    private long renewedAt = System.nanoTime();
    private long position;
    private long end;
    /** The next few of a multipart object's parts. The first begins at {@link #partStart}. */
    private Deque<StoredPart> parts = new ArrayDeque<>();

    private long partStart;

    public ObjectReader(ObjectTransfers transfers, ObjectCommands.Opened opened) {
        this.transfers = transfers;
        this.opened = opened;
        this.bucket = Buckets.address(opened.place().home().name());
        this.end = opened.object().size();
    }

    /** Before the first read. */
    public void select(ByteRange range) {
        position = range.start();
        end = range.end();
    }

    public long remaining() {
        return end - position;
    }

    /** Writes the range as the body of a reply, and closes. If its chunks are gone, the client is cut off. */
    public void sendTo(ResponseStream body) {
        if (remaining() == 0) {
            close();
            body.end();
            return;
        }
        var unused = body.makeRoom(Math.min(remaining(), Blob.CHUNK_BYTES), Math.min(remaining(), READ_AHEAD_BYTES))
                .thenCompose(this::read)
                .thenCompose(body::write)
                .whenComplete((sent, failure) -> {
                    if (failure == null && sent) {
                        sendTo(body);
                    } else {
                        close();
                        body.abort();
                    }
                });
    }

    /** The range as the data of another object, in memory that the request reserves. */
    public BlobWriter.Source asSource(Exchange request) {
        return executor -> {
            int bytes = (int) Math.min(remaining(), Blob.CHUNK_BYTES);
            return request.reserveBodyPart(bytes)
                    .thenCompose(release -> read(bytes)
                            .thenApplyAsync(
                                    pieces -> new BodyPart(joined(pieces, bytes), remaining() == 0, release), executor)
                            .whenComplete((chunk, failure) -> {
                                if (failure != null) {
                                    release.run();
                                }
                            }));
        };
    }

    private static byte[] joined(List<ByteBuffer> pieces, int bytes) {
        ByteBuffer whole = ByteBuffer.allocate(bytes);
        pieces.forEach(whole::put);
        return whole.array();
    }

    private CompletableFuture<List<ByteBuffer>> read(long maxBytes) {
        if (System.nanoTime() - renewedAt > RENEW_NANOS) {
            renewedAt = System.nanoTime();
            var unused = transfers.engine.submit(
                    bucket, new BlobCommands.Renew(opened.object().blob()));
        }
        return transfers.engine.read(store -> {
            List<Slice> slices = new ArrayList<>();
            for (long stop = Math.min(end, position + maxBytes); position < stop; ) {
                slices.add(nextSlice(stop, opened.object().partCount() == 0 ? null : currentPart(store)));
            }
            Map<Key, byte[]> chunks =
                    store.getAll(slices.stream().map(Slice::chunk).toList());
            return slices.stream()
                    .map(slice -> ByteBuffer.wrap(
                            ObjectCommands.Opened.stillThere(chunks.get(slice.chunk())), slice.from(), slice.length()))
                    .toList();
        });
    }

    private StoredPart currentPart(StoreReader store) {
        dropPassedParts();
        if (parts.isEmpty()) {
            parts.addAll(opened.parts(store));
            partStart = 0;
            dropPassedParts();
            parts = new ArrayDeque<>(parts.stream().limit(PARTS_KEPT).toList());
        }
        return parts.getFirst();
    }

    private void dropPassedParts() {
        while (!parts.isEmpty() && position >= partStart + parts.getFirst().size()) {
            partStart += parts.removeFirst().size();
        }
    }

    private Slice nextSlice(long stop, @Nullable StoredPart part) {
        long content = opened.object().content();
        Blob blob = new Blob(content, part == null ? 0 : part.id());
        long blobEnd = part == null ? opened.object().size() : partStart + part.size();
        long offset = position - partStart;
        int from = (int) (offset % Blob.CHUNK_BYTES);
        int length = (int) Math.min(Blob.CHUNK_BYTES - from, Math.min(stop, blobEnd) - position);
        position += length;
        return new Slice(opened.place().layout().chunk(blob, offset / Blob.CHUNK_BYTES), from, length);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            transfers.release(bucket, opened.object().blob());
        }
    }
}
