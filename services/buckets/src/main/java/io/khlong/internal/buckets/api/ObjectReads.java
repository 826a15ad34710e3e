package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BucketPlace;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.ObjectCommands;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.Checksum;
import io.khlong.internal.buckets.model.GetObjectAttributesOutput;
import io.khlong.internal.buckets.model.GetObjectAttributesParts;
import io.khlong.internal.buckets.model.GetObjectAttributesRequest;
import io.khlong.internal.buckets.model.GetObjectOutput;
import io.khlong.internal.buckets.model.GetObjectRequest;
import io.khlong.internal.buckets.model.GetObjectTaggingOutput;
import io.khlong.internal.buckets.model.GetObjectTaggingRequest;
import io.khlong.internal.buckets.model.ObjectPart;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ObjectChecksum;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.buckets.transfer.ByteRange;
import io.khlong.internal.buckets.transfer.ObjectReader;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestXmlOutput;
import io.khlong.internal.wire.shape.TextMembers;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reading an object, or what is known of it. */
record ObjectReads(BucketClient buckets) {
    /** The model's shapes for it have the same members, but for the body. */
    private static final Operation<GetObjectRequest, GetObjectOutput> HEAD_OBJECT =
            new Operation<>("HeadObject", GetObjectRequest.SHAPE, GetObjectOutput.SHAPE);

    private static final String DEFAULT_TYPE = "binary/octet-stream";

    /** No browser runs these. */
    private static final Set<String> INERT_TYPES = Set.of(DEFAULT_TYPE, "application/octet-stream", "text/plain");

    /** An object, with its data if that is small and has been asked for. */
    private record Found(BucketPlace place, StoredObject object, byte @Nullable [] data) {}

    /** The reply but for its body, and the bytes that go in that. */
    private record Answer(GetObjectOutput.Builder output, ByteRange range) {}

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.GET_OBJECT, (input, request) -> get(input, request, true));
        routes.add(HEAD_OBJECT, (input, request) -> get(input, request, false));
        routes.add(BucketsOperations.GET_OBJECT_ATTRIBUTES, this::attributes);
        routes.add(BucketsOperations.GET_OBJECT_TAGGING, this::tags);
    }

    static StoredObject rowOf(BucketPlace place, StoreReader store, String key) {
        byte[] row = store.get(place.layout().objects().text(key));
        if (row == null) {
            throw BucketError.NO_SUCH_KEY.about("Key", key);
        }
        return StoredObject.decode(row);
    }

    /** A small object is read from the store in one go. Any other is opened, so that it outlasts a new version. */
    private CompletableFuture<GetObjectOutput> get(GetObjectRequest input, AwsRequest request, boolean withBody) {
        if (input.partNumber() != null) {
            MultipartOperations.checkNumber(input.partNumber());
            if (input.range() != null) {
                throw BucketError.INVALID_REQUEST.because(
                        "Cannot specify both Range header and partNumber query parameter");
            }
            return getOpened(input, request, withBody);
        }
        return buckets.read(request, input.bucket(), (place, store) -> find(place, store, input.key(), withBody))
                .thenCompose(found -> {
                    byte[] data = found.data();
                    if (withBody && data == null) {
                        return getOpened(input, request, true);
                    }
                    Answer answer =
                            answer(input, request, new ObjectCommands.Opened(found.place(), found.object()), List.of());
                    ByteRange range = answer.range();
                    if (data != null) {
                        answer.output()
                                .body(
                                        range.length() == data.length
                                                ? data
                                                : Arrays.copyOfRange(data, (int) range.start(), (int) range.end()));
                    }
                    return completedFuture(answer.output().build());
                });
    }

    private static Found find(BucketPlace place, StoreReader store, String key, boolean withData) {
        StoredObject object = rowOf(place, store, key);
        if (!withData || object.partCount() > 0 || object.size() > BodyBudget.UNBUDGETED_BYTES) {
            return new Found(place, object, null);
        }
        // The chunk is missing if the object has just been replaced.
        return new Found(
                place,
                object,
                object.size() == 0 ? new byte[0] : store.get(place.layout().chunk(object.blob(), 0)));
    }

    private CompletableFuture<GetObjectOutput> getOpened(GetObjectRequest input, AwsRequest request, boolean withBody) {
        return buckets.submit(request, input.bucket(), new ObjectCommands.Open(input.key()))
                .thenCompose(opened -> {
                    ObjectReader reader = new ObjectReader(buckets.transfers(), opened);
                    CompletableFuture<Answer> answered = input.partNumber() == null
                            ? completedFuture(opened).thenApply(whole -> answer(input, request, whole, List.of()))
                            : buckets.engine().read(store -> answer(input, request, opened, opened.parts(store)));
                    return answered.thenApply(answer -> {
                                reader.select(answer.range());
                                if (withBody) {
                                    BucketClient.restOf(request).setReplyBody(reader::sendTo);
                                }
                                return answer.output().build();
                            })
                            .whenComplete((output, failure) -> {
                                if (failure != null || !withBody) {
                                    reader.close();
                                }
                            });
                });
    }

    /** The parts are needed only if one is asked for. */
    private Answer answer(
            GetObjectRequest input, AwsRequest request, ObjectCommands.Opened opened, List<StoredPart> parts) {
        RestCall call = BucketClient.restOf(request);
        StoredObject object = opened.object();
        checkConditions(input, call, object);
        Integer part = input.partNumber();
        ByteRange asked = part != null
                ? ByteRange.ofPart(part, object, parts)
                : input.range() == null ? null : ByteRange.toRead(input.range(), object.size());
        ByteRange range = requireNonNullElse(asked, new ByteRange(0, object.size()));
        ObjectMetadata metadata = object.metadata();
        GetObjectOutput.Builder output = GetObjectOutput.builder()
                .acceptRanges("bytes")
                .contentType(DEFAULT_TYPE)
                .contentLength(range.length())
                .eTag(StoredObject.quoted(object.etag()))
                .lastModified(Instant.ofEpochMilli(object.modifiedAt()))
                .serverSideEncryption(metadata.encryption())
                .expiration(
                        ObjectHeaders.expiration(ExpiryRule.of(opened.place().expiry(), input.key(), object)))
                .metadata(metadata.user())
                .tagCount(metadata.tags().isEmpty() ? null : metadata.tags().size())
                .partsCount(part == null || object.partCount() == 0 ? null : object.partCount());
        metadata.headers().forEach(output::text);
        applyOverrides(input, output);
        if (asked != null && range.length() > 0) {
            output.contentRange(range.contentRange(object.size()));
            call.setStatus(206);
        }
        ObjectChecksum checksum = part != null && object.checksum().parts() > 0
                ? parts.get(part - 1).checksum()
                : range.length() == object.size() ? object.checksum() : null;
        if (input.checksumMode() != null && checksum != null) {
            output.text(checksum.kind().member(), checksum.text())
                    .checksumType(object.checksum().type());
        }
        confine(
                call,
                requireNonNullElse(
                        input.responseContentType(),
                        metadata.headers().getOrDefault(ObjectMetadata.CONTENT_TYPE, DEFAULT_TYPE)));
        return new Answer(output, range);
    }

    private void checkConditions(GetObjectRequest input, RestCall call, StoredObject object) {
        ReadConditions conditions = new ReadConditions(
                input.ifMatch(), input.ifUnmodifiedSince(), input.ifNoneMatch(), input.ifModifiedSince());
        String unmet = conditions.unmet(object);
        if (unmet != null) {
            throw BucketError.PRECONDITION_FAILED.about("Condition", unmet);
        }
        if (conditions.unchanged(object, buckets.engine().now()) != null) {
            call.addReplyHeader("ETag", StoredObject.quoted(object.etag()));
            call.addReplyHeader("Last-Modified", RestXmlOutput.headerOf(Instant.ofEpochMilli(object.modifiedAt())));
            String caching = object.metadata().headers().get("CacheControl");
            if (caching != null) {
                call.addReplyHeader("Cache-Control", caching);
            }
            throw BucketError.NOT_MODIFIED.about();
        }
    }

    private static void applyOverrides(GetObjectRequest input, GetObjectOutput.Builder output) {
        TextMembers.forEach(GetObjectRequest.SHAPE, input, (member, value) -> {
            if (member.name().startsWith("Response")) {
                String text = RestCall.asBytes(RestXmlOutput.headerOf(value).strip());
                output.text(
                        member.name().substring("Response".length()), ObjectHeaders.checked(member.queryName(), text));
            }
        });
    }

    /** Objects share the console's origin. In a sandbox a page has an origin of its own, and runs no script. */
    private static void confine(RestCall call, String contentType) {
        if (!INERT_TYPES.contains(contentType)
                || requireNonNullElse(call.header("User-Agent"), "").startsWith("Mozilla/")) {
            call.addReplyHeader("Content-Security-Policy", "sandbox");
            call.addReplyHeader("X-Content-Type-Options", "nosniff");
        }
    }

    private CompletableFuture<GetObjectTaggingOutput> tags(GetObjectTaggingRequest input, AwsRequest request) {
        return buckets.read(request, input.bucket(), (place, store) -> {
            byte[] row = store.get(place.layout().objects().text(input.key()));
            if (row == null) {
                // Only here does AWS name the bucket too, as its recorded replies show.
                throw BucketError.NO_SUCH_KEY.about("Key", input.bucket() + "/" + input.key());
            }
            return new GetObjectTaggingOutput(
                    null, TagSets.listOf(StoredObject.decode(row).metadata().tags()));
        });
    }

    private CompletableFuture<GetObjectAttributesOutput> attributes(
            GetObjectAttributesRequest input, AwsRequest request) {
        List<String> wanted = input.objectAttributes();
        int limit = ObjectListings.limitOf(input.maxParts(), "x-amz-max-parts");
        return buckets.submit(request, input.bucket(), new ObjectCommands.Open(input.key()))
                .thenCompose(opened -> buckets.engine()
                        .read(store -> {
                            StoredObject object = opened.object();
                            ObjectChecksum checksum = object.checksum();
                            return GetObjectAttributesOutput.builder()
                                    .lastModified(Instant.ofEpochMilli(object.modifiedAt()))
                                    .eTag(wanted.contains("ETag") ? object.etag() : null)
                                    .objectSize(wanted.contains("ObjectSize") ? object.size() : null)
                                    .storageClass(
                                            wanted.contains("StorageClass")
                                                    ? object.metadata().storageClass()
                                                    : null)
                                    .checksum(
                                            wanted.contains("Checksum")
                                                    ? Checksum.builder()
                                                            .text(
                                                                    checksum.kind()
                                                                            .member(),
                                                                    Base64.getEncoder()
                                                                            .encodeToString(checksum.value()))
                                                            .checksumType(checksum.type())
                                                            .build()
                                                    : null)
                                    .objectParts(
                                            wanted.contains("ObjectParts") && object.partCount() > 0
                                                    ? partsOf(
                                                            object,
                                                            opened.parts(store),
                                                            requireNonNullElse(input.partNumberMarker(), 0),
                                                            limit)
                                                    : null)
                                    .build();
                        })
                        .whenComplete((output, failure) -> buckets.transfers()
                                .release(
                                        Buckets.address(input.bucket()),
                                        opened.object().blob())));
    }

    /** AWS lists the parts only of an object whose checksum is made of theirs. */
    private static GetObjectAttributesParts partsOf(StoredObject object, List<StoredPart> parts, int after, int limit) {
        GetObjectAttributesParts.Builder page =
                GetObjectAttributesParts.builder().totalPartsCount(parts.size());
        if (object.checksum().parts() == 0) {
            return page.build();
        }
        List<StoredPart> later =
                parts.stream().filter(part -> part.number() > after).toList();
        List<StoredPart> listed = later.subList(0, Math.min(limit, later.size()));
        return page.partNumberMarker(after)
                .maxParts(limit)
                .isTruncated(later.size() > limit)
                .nextPartNumberMarker(
                        listed.isEmpty() ? 0 : listed.get(listed.size() - 1).number())
                .parts(listed.stream()
                        .map(part -> ObjectPart.builder()
                                .partNumber(part.number())
                                .size(part.size())
                                .text(
                                        part.checksum().kind().member(),
                                        part.checksum().text())
                                .build())
                        .toList())
                .build();
    }
}
