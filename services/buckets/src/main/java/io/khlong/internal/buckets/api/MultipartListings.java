package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.Initiator;
import io.khlong.internal.buckets.model.ListMultipartUploadsOutput;
import io.khlong.internal.buckets.model.ListMultipartUploadsRequest;
import io.khlong.internal.buckets.model.ListPartsOutput;
import io.khlong.internal.buckets.model.ListPartsRequest;
import io.khlong.internal.buckets.model.MultipartUpload;
import io.khlong.internal.buckets.model.Part;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.object.StoredPart;
import io.khlong.internal.buckets.object.StoredUpload;
import io.khlong.internal.buckets.object.UploadId;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.buckets.transfer.KeyListing;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.wire.aws.AwsRequest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Listing a bucket's unfinished uploads, and the parts of one. */
record MultipartListings(BucketClient buckets) {
    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.LIST_MULTIPART_UPLOADS, this::uploads);
        routes.add(BucketsOperations.LIST_PARTS, this::parts);
    }

    private CompletableFuture<ListMultipartUploadsOutput> uploads(
            ListMultipartUploadsRequest input, AwsRequest request) {
        int limit = ObjectListings.limitOf(input.maxUploads(), "max-uploads");
        String keyMarker = requireNonNullElse(input.keyMarker(), "");
        String idMarker = keyMarker.isEmpty() ? "" : requireNonNullElse(input.uploadIdMarker(), "");
        UploadId after = UploadId.parse(keyMarker, idMarker);
        if (after == null && !idMarker.isEmpty()) {
            throw BucketError.invalidArgument("Invalid uploadId marker", "upload-id-marker", idMarker);
        }
        UnaryOperator<@Nullable String> encoding = ObjectListings.encodingOf(input.encodingType());
        return buckets.read(request, input.bucket(), (place, store) -> {
            KeyListing.Query query = new KeyListing.Query(
                    place.layout().uploads(),
                    requireNonNullElse(input.prefix(), ""),
                    requireNonNullElse(input.delimiter(), ""),
                    limit);
            Key start = after == null
                    ? query.after(keyMarker)
                    : place.layout().upload(after).successor();
            KeyListing<StoredUpload> page = KeyListing.read(store, query, start, StoredUpload::decode);
            UploadId last = page.items().isEmpty()
                    ? null
                    : page.items().get(page.items().size() - 1).id();
            String nextKey = page.truncated() ? requireNonNull(page.last()) : last == null ? "" : last.key();
            return ListMultipartUploadsOutput.builder()
                    .bucket(input.bucket())
                    .prefix(encoding.apply(input.prefix()))
                    .delimiter(encoding.apply(ObjectListings.unlessEmpty(input.delimiter())))
                    .keyMarker(encoding.apply(keyMarker))
                    .uploadIdMarker(idMarker)
                    .nextKeyMarker(encoding.apply(nextKey))
                    .nextUploadIdMarker(last != null && last.key().equals(nextKey) ? last.text() : "")
                    .maxUploads(limit)
                    .isTruncated(page.truncated())
                    .encodingType(input.encodingType())
                    .uploads(page.items().stream()
                            .map(upload ->
                                    listed(upload, encoding.apply(upload.id().key()), place.home()))
                            .toList())
                    .commonPrefixes(ObjectListings.prefixesOf(page, encoding))
                    .build();
        });
    }

    private static MultipartUpload listed(StoredUpload upload, @Nullable String key, BucketHome home) {
        return new MultipartUpload(
                upload.id().text(),
                key,
                Instant.ofEpochMilli(upload.initiatedAt()),
                upload.metadata().storageClass(),
                BucketClient.ownerOf(home.owner()),
                initiatorOf(upload),
                upload.algorithmName(),
                upload.checksumType());
    }

    private static Initiator initiatorOf(StoredUpload upload) {
        return new Initiator(BucketClient.ownerOf(upload.initiator()).id(), upload.initiator());
    }

    private CompletableFuture<ListPartsOutput> parts(ListPartsRequest input, AwsRequest request) {
        int limit = ObjectListings.limitOf(input.maxParts(), "max-parts");
        int after = Math.max(0, requireNonNullElse(input.partNumberMarker(), 0));
        return buckets.read(request, input.bucket(), (place, store) -> {
            UploadId id = UploadId.parse(input.key(), input.uploadId());
            if (id == null) {
                throw UploadId.notFound(input.uploadId());
            }
            // The parts are read first, so that an upload that ends in between is not shown without them.
            Key space = place.layout().parts(id);
            List<Scan.Row> rows = store.scan(space.number(after + 1L), space.prefixEnd(), limit + 1, Long.MAX_VALUE)
                    .rows();
            StoredUpload upload =
                    StoredUpload.named(id, store.get(place.layout().upload(id)));
            if (upload == null) {
                throw UploadId.notFound(input.uploadId());
            }
            List<Part> parts = rows.stream()
                    .limit(limit)
                    .flatMap(each -> StoredPart.decode(each.value()).stream())
                    .map(part -> listed(part, upload))
                    .toList();
            ExpiryRule.Due abort = ExpiryRule.of(place.expiry(), upload);
            return ListPartsOutput.builder()
                    .bucket(input.bucket())
                    .key(input.key())
                    .uploadId(input.uploadId())
                    .partNumberMarker(after)
                    .nextPartNumberMarker(
                            parts.isEmpty()
                                    ? Integer.valueOf(0)
                                    : parts.get(parts.size() - 1).partNumber())
                    .maxParts(limit)
                    .isTruncated(rows.size() > limit)
                    .parts(parts)
                    .initiator(initiatorOf(upload))
                    .owner(BucketClient.ownerOf(place.home().owner()))
                    .storageClass(upload.metadata().storageClass())
                    .checksumAlgorithm(upload.algorithmName())
                    .checksumType(upload.checksumType())
                    .abortDate(abort == null ? null : Instant.ofEpochMilli(abort.at()))
                    .abortRuleId(abort == null ? null : ObjectHeaders.ruleOf(abort))
                    .build();
        });
    }

    private static Part listed(StoredPart part, StoredUpload upload) {
        Part.Builder listed = Part.builder()
                .partNumber(part.number())
                .lastModified(Instant.ofEpochMilli(part.modifiedAt()))
                .eTag(StoredObject.quoted(part.etag()))
                .size(part.size());
        return (upload.algorithm() == null
                        ? listed
                        : listed.text(
                                part.checksum().kind().member(), part.checksum().text()))
                .build();
    }
}
