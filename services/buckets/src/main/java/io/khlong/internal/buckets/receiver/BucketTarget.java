package io.khlong.internal.buckets.receiver;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.BucketStatus;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.buckets.transfer.BlobWriter;
import io.khlong.internal.buckets.transfer.ObjectTransfers;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.EngineRefusal;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.UnavailableException;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.access.Protected;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.kit.policy.AccessRequest;
import io.khlong.internal.kit.policy.ConditionKey;
import io.khlong.internal.kit.policy.Principal;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.rest.BodyPart;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Where another service writes objects. Its methods block, so they are for a worker thread. */
public final class BucketTarget {
    /**
     * Who writes.
     *
     * @param service its signing name
     * @param resource the address of the resource for which it writes, which acts as its account
     */
    public record Writer(String service, Address resource) {}

    /** The bucket refused, or could not be reached. The code is S3's. */
    public static final class RefusedException extends RuntimeException {
        private final String code;

        private RefusedException(String code, Throwable cause) {
            super(cause.getMessage(), null, false, false);
            this.code = code;
        }

        public String code() {
            return code;
        }
    }

    private final ObjectTransfers transfers;
    private final ServiceContext context;

    /** It must be closed. */
    public BucketTarget(Engine engine, ServiceContext context) {
        this.transfers = new ObjectTransfers(engine);
        this.context = context;
    }

    /** What a key needs in order to have objects written on its authority. */
    public static Permission permissionToPut(String bucket, String key, Caller caller) {
        return Permission.on(
                "s3:PutObject",
                Buckets.arn(caller.region(), bucket + "/" + key),
                Buckets.address(bucket),
                Claim.Reach.SHAREABLE);
    }

    public boolean exists(String bucket) {
        return await(transfers.engine.submit(Buckets.address(bucket), new BucketStatus.Get()))
                .isPresent();
    }

    /** Makes the bucket in the writer's account and region, unless anyone has one of that name. */
    public void createIfAbsent(Writer writer, String bucket) {
        Address home = writer.resource();
        try {
            await(transfers.engine.submit(
                    Buckets.address(bucket),
                    new BucketCommands.Create(home.account(), home.region(), BucketSettings.DEFAULTS, true)));
        } catch (RefusedException e) {
            if (!e.code.startsWith("BucketAlready")) {
                throw e;
            }
        }
    }

    /** The KMS key is empty if there is none. */
    public void put(
            Writer writer,
            String bucket,
            String key,
            InputStream data,
            long size,
            @Nullable String encoding,
            String kmsKey) {
        Map<String, String> headers = new TreeMap<>(Map.of(ObjectMetadata.CONTENT_TYPE, "application/octet-stream"));
        if (encoding != null) {
            headers.put(ObjectMetadata.CONTENT_ENCODING, encoding);
        }
        if (!kmsKey.isEmpty()) {
            headers.putAll(Map.of(ObjectMetadata.ENCRYPTION, "aws:kms", ObjectMetadata.KMS_KEY, kmsKey));
        }
        ObjectMetadata metadata = new ObjectMetadata(headers, Map.of(), Map.of());
        EventCause cause = EventCause.ofService(EventCause.PUT, writer.service(), context.baseUrl());
        Address address = Buckets.address(bucket);
        Claim claim = claimOf(writer, bucket + "/" + key, metadata);
        await(completedFuture(key).thenCompose(checked -> {
            StoredObject.checkKey(key);
            return new BlobWriter<>(
                            transfers,
                            address,
                            sourceOf(data, size),
                            List.of(ChecksumKind.DEFAULT),
                            received -> submit(
                                    address,
                                    claim,
                                    new ObjectCommands.Put(
                                            key,
                                            received.content(ChecksumKind.DEFAULT),
                                            metadata,
                                            WriteCondition.NONE,
                                            cause)))
                    .write(size, () -> submit(address, claim, new BlobCommands.Stage(key, WriteCondition.NONE)));
        }));
    }

    private @Nullable Claim claimOf(Writer writer, String resource, ObjectMetadata metadata) {
        if (!context.enforcePolicies()) {
            return null;
        }
        Address home = writer.resource();
        AccessRequest attempt = new AccessRequest(
                new Principal.Account(home.account(), home.region()),
                "s3:PutObject",
                Buckets.arn(home.region(), resource),
                transfers.engine.now(),
                Map.of(
                        ConditionKey.S3_ACL,
                        "bucket-owner-full-control",
                        ConditionKey.S3_ENCRYPTION,
                        metadata.encryption()));
        return new Claim(attempt, Claim.Standing.ALLOWED, Claim.Reach.SHAREABLE, null);
    }

    private <R> CompletableFuture<R> submit(Address bucket, @Nullable Claim claim, Command<BucketMachine, R> command) {
        return transfers.engine.submit(bucket, claim == null ? command : new Protected.Guarded<>(claim, command));
    }

    private static BlobWriter.Source sourceOf(InputStream data, long size) {
        AtomicLong left = new AtomicLong(size);
        return executor -> CompletableFuture.supplyAsync(
                () -> {
                    byte[] chunk = new byte[(int) Math.min(left.get(), Blob.CHUNK_BYTES)];
                    try {
                        new DataInputStream(data).readFully(chunk);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    return new BodyPart(chunk, left.addAndGet(-chunk.length) == 0, () -> {});
                },
                executor);
    }

    private static <R> R await(CompletableFuture<R> reply) {
        try {
            return reply.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RefusedException("ServiceUnavailable", new UnavailableException("The server is stopping."));
        } catch (ExecutionException e) {
            Throwable cause = Failures.causeOf(requireNonNull(e.getCause()));
            BucketError.Detailed own = BucketError.in(cause);
            if (own != null) {
                throw new RefusedException(own.error().code, cause);
            }
            Rejection.Reason reason = cause instanceof Rejection rejection ? rejection.reason() : null;
            if (reason instanceof Claim.Denial) {
                throw new RefusedException(BucketError.ACCESS_DENIED.code, cause);
            }
            throw new RefusedException(
                    reason == EngineRefusal.STORE_FULL ? "InsufficientSpace" : "InternalError", cause);
        }
    }

    public void close() {
        transfers.close();
    }
}
