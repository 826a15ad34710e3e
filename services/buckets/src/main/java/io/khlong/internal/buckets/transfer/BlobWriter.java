package io.khlong.internal.buckets.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.NewContent;
import io.khlong.internal.buckets.object.ObjectChecksum;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.wire.rest.BodyPart;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one object's or part's data into the store a chunk at a time, and frees what it has written if that fails. */
public final class BlobWriter<R> {
    /** Less than this is hashed sooner than it is handed to another thread. */
    private static final int SMALL_BYTES = 32 << 10;

    public interface Source {
        /** A whole chunk, or what is left. It completes on the executor. */
        CompletableFuture<BodyPart> nextChunk(Executor executor);
    }

    /** All the data has been read, and all but its last chunk is durable. */
    public record Received(@Nullable Blob staged, byte[] lastChunk, long size, Map<ChecksumKind, byte[]> checksums) {
        public ObjectChecksum checksum(ChecksumKind kind) {
            return new ObjectChecksum(kind, requireNonNull(checksums.get(kind)), 0);
        }

        public NewContent content(ChecksumKind kind) {
            return new NewContent(
                    staged, lastChunk, size, checksum(ChecksumKind.MD5).value(), checksum(kind));
        }
    }

    private final ObjectTransfers transfers;
    private final Address bucket;
    private final Source source;
    private final Function<Received, CompletableFuture<R>> commit;
    private final Map<ChecksumKind, ChecksumKind.Running> sums = new EnumMap<>(ChecksumKind.class);
    private final CompletableFuture<R> outcome = new CompletableFuture<>();
    private CompletableFuture<Done> written = completedFuture(Done.DONE);
    private volatile @Nullable Throwable failedWrite;
    private @Nullable Blob staged;
    private long size;

    /** It computes MD5 and these checksums. The commit makes the data an object or a part, or throws. */
    public BlobWriter(
            ObjectTransfers transfers,
            Address bucket,
            Source source,
            Collection<ChecksumKind> checksums,
            Function<Received, CompletableFuture<R>> commit) {
        this.transfers = transfers;
        this.bucket = bucket;
        this.source = source;
        this.commit = commit;
        sums.put(ChecksumKind.MD5, ChecksumKind.MD5.start());
        checksums.forEach(kind -> sums.computeIfAbsent(kind, ChecksumKind::start));
    }

    /**
     * Data that fits one chunk goes with its commit. Any other is staged first.
     *
     * @param length -1 if it is not known
     */
    public CompletableFuture<R> write(long length, Supplier<CompletableFuture<Blob>> stage) {
        StoredObject.checkSize(length, StoredObject.MAX_PUT_BYTES);
        if (length < 0 || length > Blob.CHUNK_BYTES) {
            return stage.get().thenCompose(this::writeTo);
        }
        readNext(length <= SMALL_BYTES ? Runnable::run : transfers.hashers);
        return outcome;
    }

    /** For data whose blob has been staged. */
    public CompletableFuture<R> writeTo(Blob blob) {
        staged = blob;
        readNext(transfers.hashers);
        return outcome;
    }

    private void readNext(Executor hasher) {
        Throwable failure = failedWrite;
        if (failure != null) {
            fail(failure);
            return;
        }
        var unused = completedFuture(source)
                .thenCompose(from -> from.nextChunk(hasher))
                .thenCompose(this::take)
                .whenComplete((more, broken) -> {
                    if (broken != null) {
                        fail(broken);
                    } else if (more) {
                        readNext(hasher);
                    }
                });
    }

    /** Completes with whether more is to be read. */
    private CompletableFuture<Boolean> take(BodyPart chunk) {
        long index = size / Blob.CHUNK_BYTES;
        size += chunk.bytes().length;
        if (size > StoredObject.MAX_PUT_BYTES) {
            chunk.release().run();
            StoredObject.checkSize(size, StoredObject.MAX_PUT_BYTES);
        }
        sums.values().forEach(sum -> sum.update(chunk.bytes()));
        if (chunk.last()) {
            return finish(chunk).thenApply(result -> {
                outcome.complete(result);
                return false;
            });
        }
        return transfers.window.enter().thenApply(entered -> {
            CompletableFuture<Done> durable = transfers
                    .engine
                    .submit(bucket, new BlobCommands.Write(requireNonNull(staged), index, chunk.bytes()))
                    .whenComplete((done, failure) -> {
                        chunk.release().run();
                        transfers.window.leave(transfers.hashers);
                        if (failure != null) {
                            failedWrite = failure;
                        }
                    });
            written = written.thenCombine(durable, (earlier, latest) -> latest);
            return true;
        });
    }

    private CompletableFuture<R> finish(BodyPart last) {
        Map<ChecksumKind, byte[]> checksums = new EnumMap<>(ChecksumKind.class);
        sums.forEach((kind, sum) -> checksums.put(kind, sum.finish()));
        Received received = new Received(staged, last.bytes(), size, checksums);
        return written.thenCompose(durable -> last.bytes().length <= SMALL_BYTES
                        ? commit.apply(received)
                        : transfers.inWindow(() -> commit.apply(received)))
                .whenComplete((result, failure) -> last.release().run());
    }

    private void fail(Throwable failure) {
        var unused = written.whenComplete((durable, alsoFailed) -> {
            if (staged != null) {
                transfers.release(bucket, staged);
            }
            outcome.completeExceptionally(failure);
        });
    }
}
