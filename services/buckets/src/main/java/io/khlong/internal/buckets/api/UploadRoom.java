package io.khlong.internal.buckets.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.transfer.BlobWriter;
import io.khlong.internal.engine.runtime.AccountUsage;
import io.khlong.internal.plugin.StorageRefusals;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.rest.BodyPart;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The room that one write takes of the storage limit of its bucket's owner, from before its first byte is read. */
final class UploadRoom {
    private final AccountUsage usage;
    private final String owner;
    private long reservedBytes;
    private long readBytes;

    private UploadRoom(AccountUsage usage, String owner) {
        this.usage = usage;
        this.owner = owner;
    }

    /**
     * Runs the write, which must read the source that it is given, or refuses it.
     *
     * @param length -1 if it is not known, in which case room is taken chunk by chunk
     */
    static <R> CompletableFuture<R> around(
            BucketClient buckets,
            AwsRequest request,
            String bucket,
            long length,
            BlobWriter.Source source,
            Function<BlobWriter.Source, CompletableFuture<R>> write) {
        AccountUsage usage = buckets.engine().accounts();
        if (!usage.hasLimits()) {
            return write.apply(source);
        }
        StoredObject.checkSize(length, StoredObject.MAX_PUT_BYTES);
        return buckets.locate(request, bucket).thenCompose(place -> {
            UploadRoom room = new UploadRoom(usage, place.home().owner());
            room.reserve(Math.max(0, length));
            return completedFuture(room.metered(source))
                    .thenCompose(write)
                    .whenComplete((result, failure) -> room.release(failure == null));
        });
    }

    /** For a write that has only metadata. */
    static <R> CompletableFuture<R> unlessFull(
            BucketClient buckets, AwsRequest request, String bucket, Supplier<CompletableFuture<R>> write) {
        AccountUsage usage = buckets.engine().accounts();
        return !usage.hasLimits()
                ? write.get()
                : buckets.locate(request, bucket).thenCompose(place -> {
                    new UploadRoom(usage, place.home().owner()).reserve(0);
                    return write.get();
                });
    }

    private BlobWriter.Source metered(BlobWriter.Source source) {
        return executor -> source.nextChunk(executor).thenApply(this::counted);
    }

    private synchronized BodyPart counted(BodyPart chunk) {
        readBytes += chunk.bytes().length;
        try {
            if (readBytes > reservedBytes) {
                reserve(readBytes - reservedBytes);
            }
            return chunk;
        } catch (RuntimeException e) {
            chunk.release().run();
            throw e;
        }
    }

    private synchronized void reserve(long bytes) {
        if (!usage.tryReserve(owner, bytes)) {
            throw BucketError.SLOW_DOWN.because(StorageRefusals.record(usage, owner));
        }
        reservedBytes += bytes;
    }

    private synchronized void release(boolean stored) {
        usage.release(owner, reservedBytes, stored);
    }
}
