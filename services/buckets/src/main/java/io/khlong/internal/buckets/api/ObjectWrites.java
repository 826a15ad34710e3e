package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BlobCommands;
import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.CopyObjectOutput;
import io.khlong.internal.buckets.model.CopyObjectRequest;
import io.khlong.internal.buckets.model.CopyObjectResult;
import io.khlong.internal.buckets.model.DeleteObjectOutput;
import io.khlong.internal.buckets.model.DeleteObjectRequest;
import io.khlong.internal.buckets.model.DeleteObjectTaggingOutput;
import io.khlong.internal.buckets.model.DeleteObjectsOutput;
import io.khlong.internal.buckets.model.DeleteObjectsRequest;
import io.khlong.internal.buckets.model.DeletedObject;
import io.khlong.internal.buckets.model.FailedEntry;
import io.khlong.internal.buckets.model.ObjectIdentifier;
import io.khlong.internal.buckets.model.PutObjectOutput;
import io.khlong.internal.buckets.model.PutObjectRequest;
import io.khlong.internal.buckets.model.PutObjectTaggingOutput;
import io.khlong.internal.buckets.object.Blob;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.transfer.BlobWriter;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.rest.RequestPayload;
import io.khlong.internal.wire.rest.RestCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Putting, copying, tagging and deleting objects. */
record ObjectWrites(BucketClient buckets) {
    private static final int MAX_DELETES = 1_000;
    private static final int DELETES_PER_COMMIT = 125;
    private static final String REMOVED = "ObjectRemoved:Delete";
    private static final String REPLACE = "REPLACE";

    /** Where an object is to go, and as what. */
    private record Target(AwsRequest request, String bucket, String key, WriteCondition condition, String event) {}

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.PUT_OBJECT, this::put);
        routes.add(BucketsOperations.COPY_OBJECT, this::copy);
        routes.add(BucketsOperations.DELETE_OBJECT, this::delete);
        routes.add(BucketsOperations.DELETE_OBJECTS, this::deleteAll);
        routes.add(
                BucketsOperations.PUT_OBJECT_TAGGING,
                (input, request) -> retag(
                                request,
                                input.bucket(),
                                input.key(),
                                TagSets.ofObject(input.tagging().tagSet()),
                                "Put")
                        .thenApply(done -> new PutObjectTaggingOutput(null)));
        routes.add(
                BucketsOperations.DELETE_OBJECT_TAGGING,
                (input, request) -> retag(request, input.bucket(), input.key(), Map.of(), "Delete")
                        .thenApply(done -> new DeleteObjectTaggingOutput(null)));
    }

    static BlobWriter.Source sourceOf(RequestPayload payload) {
        return executor -> payload.next(Blob.CHUNK_BYTES, executor);
    }

    /** Tags that come with an object need a permission of their own. */
    static <R> Command<BucketMachine, R> tagging(
            AwsRequest request, String bucket, String key, @Nullable String tags, Command<BucketMachine, R> command) {
        return tags == null || tags.isEmpty()
                ? command
                : BucketClient.needing(
                        request,
                        BucketRules.on("s3:PutObjectTagging", request.caller().region(), bucket, key),
                        command);
    }

    private CompletableFuture<PutObjectOutput> put(PutObjectRequest input, AwsRequest request) {
        RestCall call = BucketClient.restOf(request);
        Target target = new Target(
                request,
                input.bucket(),
                input.key(),
                WriteCondition.of(input.ifMatch(), input.ifNoneMatch()),
                EventCause.PUT);
        ObjectMetadata metadata = ObjectHeaders.read(BucketsOperations.PUT_OBJECT, input, input.metadata());
        DeclaredChecksums declared = new DeclaredChecksums(call, true);
        RequestPayload payload = call.payload();
        ChecksumKind kind = requireNonNullElse(declared.kind(), ChecksumKind.DEFAULT);
        return write(target, metadata, input.tagging(), sourceOf(payload), payload.length(), kind, declared)
                .thenApply(written -> {
                    StoredObject object = written.object();
                    return PutObjectOutput.builder()
                            .eTag(StoredObject.quoted(object.etag()))
                            .text(kind.member(), object.checksum().text())
                            .checksumType(object.checksum().type())
                            .expiration(ObjectHeaders.expiration(written.expiry()))
                            .serverSideEncryption(object.metadata().encryption())
                            .ssekmsKeyId(object.metadata().kmsKey())
                            .build();
                });
    }

    private CompletableFuture<ObjectCommands.Written> write(
            Target to,
            ObjectMetadata metadata,
            @Nullable String givenTags,
            BlobWriter.Source source,
            long length,
            ChecksumKind kind,
            @Nullable DeclaredChecksums declared) {
        AwsRequest request = to.request();
        EventCause cause = BucketClient.causeOf(request, to.event());
        Function<BlobWriter.Received, CompletableFuture<ObjectCommands.Written>> commit = received -> {
            if (declared != null) {
                declared.verify(each -> received.checksum(each).value());
            }
            ObjectCommands.Put put =
                    new ObjectCommands.Put(to.key(), received.content(kind), metadata, to.condition(), cause);
            return buckets.submit(request, to.bucket(), tagging(request, to.bucket(), to.key(), givenTags, put));
        };
        return UploadRoom.around(
                buckets,
                request,
                to.bucket(),
                length,
                source,
                data -> new BlobWriter<>(
                                buckets.transfers(), Buckets.checkedAddress(to.bucket()), data, List.of(kind), commit)
                        .write(
                                length,
                                () -> buckets.submit(
                                        request, to.bucket(), new BlobCommands.Stage(to.key(), to.condition()))));
    }

    private CompletableFuture<CopyObjectOutput> copy(CopyObjectRequest input, AwsRequest request) {
        CopySource source = CopySource.parse(input.copySource());
        Target target = new Target(
                request,
                input.bucket(),
                input.key(),
                WriteCondition.of(input.ifMatch(), input.ifNoneMatch()),
                "ObjectCreated:Copy");
        ObjectMetadata requested = ObjectHeaders.read(BucketsOperations.COPY_OBJECT, input, input.metadata());
        ChecksumKind algorithm = DeclaredChecksums.algorithm(input.checksumAlgorithm());
        boolean replaces = REPLACE.equals(input.metadataDirective());
        boolean retags = REPLACE.equals(input.taggingDirective());
        ReadConditions conditions = new ReadConditions(
                input.copySourceIfMatch(),
                input.copySourceIfUnmodifiedSince(),
                input.copySourceIfNoneMatch(),
                input.copySourceIfModifiedSince());
        boolean changesNothing = source.equals(new CopySource(input.bucket(), input.key()))
                && !replaces
                && input.storageClass() == null
                && input.serverSideEncryption() == null
                && algorithm == null;
        // The destination is checked first, so that one who may not write there learns nothing of the source.
        return buckets.locate(request, input.bucket())
                .thenCompose(place -> source.read(buckets, request, conditions, (original, reader) -> {
                    if (changesNothing) {
                        throw BucketError.INVALID_REQUEST.because(
                                "This copy request is illegal because it is trying to copy an"
                                        + " object to itself without changing the object's metadata, storage class, website redirect"
                                        + " location or encryption attributes.");
                    }
                    ObjectMetadata metadata =
                            replaces ? requested : ObjectHeaders.copied(original.metadata(), requested);
                    return write(
                            target,
                            retags
                                    ? metadata
                                    : metadata.withTags(original.metadata().tags()),
                            retags ? input.tagging() : null,
                            reader.asSource(BucketClient.restOf(request).exchange()),
                            original.size(),
                            requireNonNullElse(algorithm, original.checksum().kind()),
                            null);
                }))
                .thenApply(ObjectWrites::copied);
    }

    private static CopyObjectOutput copied(ObjectCommands.Written written) {
        StoredObject object = written.object();
        return CopyObjectOutput.builder()
                .copyObjectResult(CopyObjectResult.builder()
                        .eTag(StoredObject.quoted(object.etag()))
                        .lastModified(Instant.ofEpochMilli(object.modifiedAt()))
                        .text(
                                object.checksum().kind().member(),
                                object.checksum().text())
                        .checksumType(object.checksum().type())
                        .build())
                .expiration(ObjectHeaders.expiration(written.expiry()))
                .serverSideEncryption(object.metadata().encryption())
                .ssekmsKeyId(object.metadata().kmsKey())
                .build();
    }

    private CompletableFuture<Done> retag(
            AwsRequest request, String bucket, String key, Map<String, String> tags, String event) {
        Supplier<CompletableFuture<Done>> write = () -> buckets.submit(
                request,
                bucket,
                new ObjectCommands.Retag(key, tags, BucketClient.causeOf(request, "ObjectTagging:" + event)));
        return tags.isEmpty() ? write.get() : UploadRoom.unlessFull(buckets, request, bucket, write);
    }

    private CompletableFuture<DeleteObjectOutput> delete(DeleteObjectRequest input, AwsRequest request) {
        ObjectCommands.Delete delete = new ObjectCommands.Delete(
                input.key(), new WriteCondition(input.ifMatch(), false), BucketClient.causeOf(request, REMOVED));
        return buckets.submit(request, input.bucket(), delete)
                .thenApply(done -> DeleteObjectOutput.builder().build());
    }

    private CompletableFuture<DeleteObjectsOutput> deleteAll(DeleteObjectsRequest input, AwsRequest request) {
        List<ObjectIdentifier> listed = input.delete().objects();
        if (listed.size() > MAX_DELETES) {
            throw RestService.malformedXml()
                    .withDetail("Detail", "At most " + MAX_DELETES + " objects can be deleted at once.");
        }
        List<ObjectCommands.Target> targets = new ArrayList<>();
        List<ObjectIdentifier> sent = new ArrayList<>();
        List<FailedEntry> errors = new ArrayList<>();
        for (ObjectIdentifier each : listed) {
            try {
                targets.add(targetOf(each, input.bucket(), request));
                sent.add(each);
            } catch (Rejection e) {
                errors.add(failed(each, ObjectCommands.Spared.by(e)));
            }
        }
        return deleteFrom(0, targets, input.bucket(), request, new HashMap<>()).thenApply(spared -> {
            List<DeletedObject> deleted = new ArrayList<>();
            for (int i = 0; i < sent.size(); i++) {
                ObjectCommands.Spared why = spared.get(i);
                if (why != null) {
                    errors.add(failed(sent.get(i), why));
                } else if (!Boolean.TRUE.equals(input.delete().quiet())) {
                    deleted.add(new DeletedObject(sent.get(i).key(), sent.get(i).versionId(), null, null));
                }
            }
            return new DeleteObjectsOutput(deleted, null, errors);
        });
    }

    /** In slices, since each object can make an event. Completes with those that were spared, by their index. */
    private CompletableFuture<Map<Integer, ObjectCommands.Spared>> deleteFrom(
            int start,
            List<ObjectCommands.Target> targets,
            String bucket,
            AwsRequest request,
            Map<Integer, ObjectCommands.Spared> spared) {
        int end = Math.min(targets.size(), start + DELETES_PER_COMMIT);
        ObjectCommands.DeleteAll delete = new ObjectCommands.DeleteAll(
                List.copyOf(targets.subList(start, end)), BucketClient.causeOf(request, REMOVED));
        return buckets.transfers()
                .inWindow(() -> buckets.submitChecked(request, bucket, delete, UnaryOperator.identity()))
                .thenCompose(slice -> {
                    slice.forEach((index, why) -> spared.put(start + index, why));
                    return end == targets.size()
                            ? completedFuture(spared)
                            : deleteFrom(end, targets, bucket, request, spared);
                });
    }

    private static ObjectCommands.Target targetOf(ObjectIdentifier object, String bucket, AwsRequest request) {
        StoredObject.checkKey(object.key());
        CheckedRoutes.checkVersion(object.versionId());
        if (object.size() != null || object.lastModifiedTime() != null) {
            throw BucketError.unsupported("the conditions Size and LastModifiedTime");
        }
        return new ObjectCommands.Target(
                object.key(),
                new WriteCondition(object.eTag(), false),
                Authorizer.claim(
                        request,
                        BucketRules.on(
                                BucketRules.DELETE_OBJECT, request.caller().region(), bucket, object.key())));
    }

    private static FailedEntry failed(ObjectIdentifier object, ObjectCommands.Spared why) {
        return new FailedEntry(object.key(), object.versionId(), why.code(), why.message());
    }
}
