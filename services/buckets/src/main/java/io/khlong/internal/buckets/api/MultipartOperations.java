package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.bucket.MultipartCommands;
import io.khlong.internal.buckets.model.AbortMultipartUploadOutput;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.CompleteMultipartUploadOutput;
import io.khlong.internal.buckets.model.CompleteMultipartUploadRequest;
import io.khlong.internal.buckets.model.CompletedMultipartUpload;
import io.khlong.internal.buckets.model.CompletedPart;
import io.khlong.internal.buckets.model.CopyPartResult;
import io.khlong.internal.buckets.model.CreateMultipartUploadOutput;
import io.khlong.internal.buckets.model.CreateMultipartUploadRequest;
import io.khlong.internal.buckets.model.UploadPartCopyOutput;
import io.khlong.internal.buckets.model.UploadPartCopyRequest;
import io.khlong.internal.buckets.model.UploadPartOutput;
import io.khlong.internal.buckets.model.UploadPartRequest;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.buckets.object.KeyText;
import io.khlong.internal.buckets.object.ObjectChecksum;
import io.khlong.internal.buckets.object.PartList;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.buckets.object.WriteCondition;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.buckets.transfer.BlobWriter;
import io.khlong.internal.buckets.transfer.ByteRange;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.rest.RequestPayload;
import io.khlong.internal.wire.rest.RestCall;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Uploading an object in parts. */
record MultipartOperations(BucketClient buckets) {
    /** A part that has been stored, and the checksum that its reply has. */
    private record Added(
            StoredUpload upload, StoredPart part, @Nullable ObjectChecksum shown) {}

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.CREATE_MULTIPART_UPLOAD, this::create);
        routes.add(BucketsOperations.UPLOAD_PART, this::upload);
        routes.add(BucketsOperations.UPLOAD_PART_COPY, this::copy);
        routes.add(BucketsOperations.COMPLETE_MULTIPART_UPLOAD, this::complete);
        routes.add(
                BucketsOperations.ABORT_MULTIPART_UPLOAD,
                (input, request) -> withId(
                                request, input.bucket(), input.key(), input.uploadId(), MultipartCommands.Abort::new)
                        .thenApply(done -> new AbortMultipartUploadOutput(null)));
    }

    static void checkNumber(int number) {
        if (number < 1 || number > StoredPart.MAX_NUMBER) {
            throw BucketError.invalidArgument(
                    "Part number must be an integer between 1 and " + StoredPart.MAX_NUMBER + ", inclusive",
                    "partNumber",
                    number);
        }
    }

    /** An id that cannot be one is refused as such only if the bucket exists. */
    private <R> CompletableFuture<R> withId(
            AwsRequest request,
            String bucket,
            String key,
            String text,
            Function<UploadId, Command<BucketMachine, R>> command) {
        UploadId id = UploadId.parse(key, text);
        return id != null
                ? buckets.submit(request, bucket, command.apply(id))
                : buckets.locate(request, bucket).thenApply(place -> {
                    throw UploadId.notFound(text);
                });
    }

    private CompletableFuture<CreateMultipartUploadOutput> create(
            CreateMultipartUploadRequest input, AwsRequest request) {
        ChecksumKind algorithm = DeclaredChecksums.algorithm(input.checksumAlgorithm());
        MultipartCommands.Begin begin = new MultipartCommands.Begin(
                input.key(),
                UploadId.Terms.of(input.acl(), input.serverSideEncryption()),
                request.caller().account(),
                algorithm,
                isComposite(algorithm, input.checksumType()),
                ObjectHeaders.read(BucketsOperations.CREATE_MULTIPART_UPLOAD, input, input.metadata()));
        return UploadRoom.unlessFull(
                        buckets,
                        request,
                        input.bucket(),
                        () -> buckets.submit(
                                request,
                                input.bucket(),
                                ObjectWrites.tagging(request, input.bucket(), input.key(), input.tagging(), begin)))
                .thenApply(begun -> {
                    StoredUpload upload = begun.upload();
                    ExpiryRule.Due abort = begun.abort();
                    return CreateMultipartUploadOutput.builder()
                            .bucket(input.bucket())
                            .key(input.key())
                            .uploadId(upload.id().text())
                            .checksumAlgorithm(upload.algorithmName())
                            .checksumType(upload.checksumType())
                            .abortDate(abort == null ? null : Instant.ofEpochMilli(abort.at()))
                            .abortRuleId(abort == null ? null : ObjectHeaders.ruleOf(abort))
                            .serverSideEncryption(upload.metadata().encryption())
                            .ssekmsKeyId(upload.metadata().kmsKey())
                            .build();
                });
    }

    /** Only a CRC of the whole can be made from those of the parts, and S3 has no composite form of the 64-bit one. */
    private static boolean isComposite(@Nullable ChecksumKind algorithm, @Nullable String type) {
        if (algorithm == null) {
            if (type != null) {
                throw BucketError.INVALID_REQUEST.because(
                        "The x-amz-checksum-type header can only be used with the x-amz-checksum-algorithm header.");
            }
            return false;
        }
        boolean composite = type == null ? algorithm != ChecksumKind.CRC64NVME : type.equals(ObjectChecksum.COMPOSITE);
        if (composite ? algorithm == ChecksumKind.CRC64NVME : !algorithm.isCrc()) {
            throw BucketError.INVALID_REQUEST.because("The " + type + " checksum type cannot be used with the "
                    + algorithm.lowerCase() + " checksum algorithm.");
        }
        return composite;
    }

    private CompletableFuture<UploadPartOutput> upload(UploadPartRequest input, AwsRequest request) {
        checkNumber(input.partNumber());
        RestCall call = BucketClient.restOf(request);
        DeclaredChecksums declared = new DeclaredChecksums(call, true);
        RequestPayload payload = call.payload();
        StoredObject.checkSize(payload.length(), StoredObject.MAX_PUT_BYTES);
        return addPart(
                        request,
                        new PartName(input.bucket(), input.key(), input.uploadId(), input.partNumber()),
                        payload.length(),
                        ObjectWrites.sourceOf(payload),
                        declared)
                .thenApply(added -> {
                    UploadPartOutput.Builder output = UploadPartOutput.builder()
                            .eTag(StoredObject.quoted(added.part().etag()))
                            .serverSideEncryption(added.upload().metadata().encryption())
                            .ssekmsKeyId(added.upload().metadata().kmsKey());
                    ObjectChecksum shown = added.shown();
                    return (shown == null ? output : output.text(shown.kind().member(), shown.text())).build();
                });
    }

    private record PartName(String bucket, String key, String uploadId, int number) {}

    private CompletableFuture<Added> addPart(
            AwsRequest request,
            PartName part,
            long length,
            BlobWriter.Source source,
            @Nullable DeclaredChecksums declared) {
        return UploadRoom.around(
                buckets,
                request,
                part.bucket(),
                length,
                source,
                data -> withId(request, part.bucket(), part.key(), part.uploadId(), MultipartCommands.StagePart::new)
                        .thenCompose(staged -> write(request, part.bucket(), staged, part.number(), data, declared)));
    }

    private CompletableFuture<Added> write(
            AwsRequest request,
            String bucket,
            MultipartCommands.Staged staged,
            int number,
            BlobWriter.Source source,
            @Nullable DeclaredChecksums declared) {
        StoredUpload upload = staged.upload();
        ChecksumKind kept = upload.checksumKind();
        ChecksumKind given = declared == null ? null : declared.kind();
        if (given != null && upload.algorithm() != null && given != kept) {
            buckets.transfers().release(Buckets.address(bucket), staged.blob());
            throw BucketError.INVALID_REQUEST.because("Checksum Type mismatch occurred, expected checksum Type: "
                    + kept.lowerCase() + ", actual checksum Type: " + given.lowerCase());
        }
        ChecksumKind shown = given != null ? given : upload.algorithm();
        Function<BlobWriter.Received, CompletableFuture<Added>> commit = received -> {
            if (declared != null) {
                declared.verify(each -> received.checksum(each).value());
            }
            return buckets.submit(
                            request, bucket, new MultipartCommands.AddPart(upload.id(), number, received.content(kept)))
                    .thenApply(part -> new Added(upload, part, shown == null ? null : received.checksum(shown)));
        };
        return new BlobWriter<>(
                        buckets.transfers(),
                        Buckets.address(bucket),
                        source,
                        List.of(kept, requireNonNullElse(given, kept)),
                        commit)
                .writeTo(staged.blob());
    }

    private CompletableFuture<UploadPartCopyOutput> copy(UploadPartCopyRequest input, AwsRequest request) {
        checkNumber(input.partNumber());
        CopySource source = CopySource.parse(input.copySource());
        ReadConditions conditions = new ReadConditions(
                input.copySourceIfMatch(),
                input.copySourceIfUnmodifiedSince(),
                input.copySourceIfNoneMatch(),
                input.copySourceIfModifiedSince());
        return buckets.locate(request, input.bucket())
                .thenCompose(place -> source.read(buckets, request, conditions, (original, reader) -> {
                    if (input.copySourceRange() != null) {
                        reader.select(ByteRange.toCopy(input.copySourceRange(), original.size()));
                    }
                    StoredObject.checkSize(reader.remaining(), StoredObject.MAX_PUT_BYTES);
                    BlobWriter.Source copied =
                            reader.asSource(BucketClient.restOf(request).exchange());
                    return addPart(
                            request,
                            new PartName(input.bucket(), input.key(), input.uploadId(), input.partNumber()),
                            reader.remaining(),
                            copied,
                            null);
                }))
                .thenApply(added -> {
                    CopyPartResult.Builder result = CopyPartResult.builder()
                            .eTag(StoredObject.quoted(added.part().etag()))
                            .lastModified(Instant.ofEpochMilli(added.part().modifiedAt()));
                    ObjectChecksum shown = added.shown();
                    return UploadPartCopyOutput.builder()
                            .copyPartResult((shown == null
                                            ? result
                                            : result.text(shown.kind().member(), shown.text()))
                                    .build())
                            .serverSideEncryption(added.upload().metadata().encryption())
                            .ssekmsKeyId(added.upload().metadata().kmsKey())
                            .build();
                });
    }

    private CompletableFuture<CompleteMultipartUploadOutput> complete(
            CompleteMultipartUploadRequest input, AwsRequest request) {
        WriteCondition condition = WriteCondition.of(input.ifMatch(), input.ifNoneMatch());
        CompletedMultipartUpload given = input.multipartUpload();
        List<CompletedPart> parts = requireNonNullElse(given == null ? null : given.parts(), List.of());
        PartList list = new PartList(
                parts.stream().map(MultipartOperations::entryOf).toList(),
                DeclaredChecksums.in(CompleteMultipartUploadRequest.SHAPE, input),
                input.checksumType(),
                input.mpuObjectSize());
        EventCause cause = BucketClient.causeOf(request, "ObjectCreated:CompleteMultipartUpload");
        return withId(
                        request,
                        input.bucket(),
                        input.key(),
                        input.uploadId(),
                        id -> new MultipartCommands.Complete(id, list, condition, cause))
                .thenApply(written -> {
                    StoredObject object = written.object();
                    RestCall call = BucketClient.restOf(request);
                    boolean inPath = call.path().equals(call.exchange().path());
                    return CompleteMultipartUploadOutput.builder()
                            .location(request.baseUrl()
                                    + (inPath || !request.baseUrl().contains("://" + input.bucket() + ".")
                                            ? "/" + input.bucket()
                                            : "")
                                    + "/" + KeyText.encode(input.key()))
                            .bucket(input.bucket())
                            .key(input.key())
                            .eTag(StoredObject.quoted(object.etag()))
                            .text(
                                    object.checksum().kind().member(),
                                    object.checksum().text())
                            .checksumType(object.checksum().type())
                            .expiration(ObjectHeaders.expiration(written.expiry()))
                            .serverSideEncryption(object.metadata().encryption())
                            .ssekmsKeyId(object.metadata().kmsKey())
                            .build();
                });
    }

    private static PartList.Entry entryOf(CompletedPart part) {
        if (part.partNumber() == null || part.eTag() == null) {
            throw RestService.malformedXml();
        }
        return new PartList.Entry(part.partNumber(), part.eTag(), DeclaredChecksums.in(CompletedPart.SHAPE, part));
    }
}
