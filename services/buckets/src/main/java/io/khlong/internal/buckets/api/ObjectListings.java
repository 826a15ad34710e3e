package io.khlong.internal.buckets.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.CommonPrefix;
import io.khlong.internal.buckets.model.ListObjectVersionsOutput;
import io.khlong.internal.buckets.model.ListObjectVersionsRequest;
import io.khlong.internal.buckets.model.ListObjectsOutput;
import io.khlong.internal.buckets.model.ListObjectsRequest;
import io.khlong.internal.buckets.model.ListObjectsV2Output;
import io.khlong.internal.buckets.model.ListObjectsV2Request;
import io.khlong.internal.buckets.model.ListedObject;
import io.khlong.internal.buckets.model.ObjectVersion;
import io.khlong.internal.buckets.model.Owner;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.KeyText;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.transfer.KeyListing;
import io.khlong.internal.kit.OpaqueToken;
import io.khlong.internal.wire.aws.AwsRequest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The three listings of a bucket's objects. */
record ObjectListings(BucketClient buckets) {
    /** One page, and how its keys are to be written. */
    private record Page(
            BucketHome home, KeyListing<ListedObject> keys, int limit, UnaryOperator<@Nullable String> encoding) {
        List<CommonPrefix> commonPrefixes() {
            return prefixesOf(keys, encoding);
        }

        @Nullable
        String encoded(@Nullable String text) {
            return encoding.apply(text);
        }
    }

    private record Wanted(
            String bucket,
            @Nullable String prefix,
            @Nullable String delimiter,
            @Nullable String after,
            @Nullable Integer maxKeys,
            @Nullable String encodingType,
            boolean withOwner) {}

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.LIST_OBJECTS, this::listFirstForm);
        routes.add(BucketsOperations.LIST_OBJECTS_V2, this::list);
        routes.add(BucketsOperations.LIST_OBJECT_VERSIONS, this::listVersions);
    }

    static String tokenOf(String position) {
        return OpaqueToken.encode(position.getBytes(UTF_8));
    }

    static String positionIn(String token) {
        byte[] position = OpaqueToken.decode(token);
        if (position == null) {
            throw BucketError.INVALID_ARGUMENT.because(
                    "The continuation token provided is incorrect", "ArgumentName", "continuation-token");
        }
        return new String(position, UTF_8);
    }

    static int limitOf(@Nullable Integer given, String name) {
        if (given != null && given < 0) {
            throw BucketError.invalidArgument(
                    "Argument " + name + " must be an integer between 0 and 2147483647", name, given);
        }
        return Math.min(requireNonNullElse(given, KeyListing.MAX_KEYS), KeyListing.MAX_KEYS);
    }

    static UnaryOperator<@Nullable String> encodingOf(@Nullable String type) {
        return text -> type == null || text == null ? text : KeyText.encode(text);
    }

    static List<CommonPrefix> prefixesOf(KeyListing<?> keys, UnaryOperator<@Nullable String> encoding) {
        return keys.commonPrefixes().stream()
                .map(prefix -> new CommonPrefix(encoding.apply(prefix)))
                .toList();
    }

    static @Nullable String unlessEmpty(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    private CompletableFuture<Page> read(Wanted wanted, AwsRequest request) {
        int limit = limitOf(wanted.maxKeys(), "max-keys");
        UnaryOperator<@Nullable String> encoding = encodingOf(wanted.encodingType());
        return buckets.read(request, wanted.bucket(), (place, store) -> {
            BucketClient.restOf(request)
                    .addReplyHeader("x-amz-bucket-region", place.home().region());
            Owner owner = wanted.withOwner() ? BucketClient.ownerOf(place.home().owner()) : null;
            KeyListing.Query query = new KeyListing.Query(
                    place.layout().objects(),
                    requireNonNullElse(wanted.prefix(), ""),
                    requireNonNullElse(wanted.delimiter(), ""),
                    limit);
            KeyListing<ListedObject> keys = KeyListing.read(
                    store,
                    query,
                    query.after(wanted.after()),
                    (key, row) -> listed(encoding.apply(key), StoredObject.decode(row), owner));
            return new Page(place.home(), keys, limit, encoding);
        });
    }

    private static ListedObject listed(@Nullable String key, StoredObject object, @Nullable Owner owner) {
        return new ListedObject(
                key,
                Instant.ofEpochMilli(object.modifiedAt()),
                StoredObject.quoted(object.etag()),
                List.of(object.checksum().kind().name()),
                object.checksum().type(),
                object.size(),
                object.metadata().storageClass(),
                owner,
                null);
    }

    private CompletableFuture<ListObjectsOutput> listFirstForm(ListObjectsRequest input, AwsRequest request) {
        String delimiter = unlessEmpty(input.delimiter());
        return read(
                        new Wanted(
                                input.bucket(),
                                input.prefix(),
                                delimiter,
                                input.marker(),
                                input.maxKeys(),
                                input.encodingType(),
                                true),
                        request)
                .thenApply(page -> ListObjectsOutput.builder()
                        .name(input.bucket())
                        .prefix(page.encoded(requireNonNullElse(input.prefix(), "")))
                        .delimiter(page.encoded(delimiter))
                        .marker(page.encoded(requireNonNullElse(input.marker(), "")))
                        .nextMarker(
                                page.keys().truncated() && delimiter != null
                                        ? page.encoded(page.keys().last())
                                        : null)
                        .maxKeys(page.limit())
                        .isTruncated(page.keys().truncated())
                        .encodingType(input.encodingType())
                        .contents(page.keys().items())
                        .commonPrefixes(page.commonPrefixes())
                        .build());
    }

    private CompletableFuture<ListObjectsV2Output> list(ListObjectsV2Request input, AwsRequest request) {
        String token = input.continuationToken();
        String after = token == null ? input.startAfter() : positionIn(token);
        boolean withOwner = Boolean.TRUE.equals(input.fetchOwner());
        return read(
                        new Wanted(
                                input.bucket(),
                                input.prefix(),
                                input.delimiter(),
                                after,
                                input.maxKeys(),
                                input.encodingType(),
                                withOwner),
                        request)
                .thenApply(page -> ListObjectsV2Output.builder()
                        .name(input.bucket())
                        .prefix(page.encoded(requireNonNullElse(input.prefix(), "")))
                        .delimiter(page.encoded(unlessEmpty(input.delimiter())))
                        .startAfter(token == null ? page.encoded(unlessEmpty(after)) : null)
                        .continuationToken(token)
                        .nextContinuationToken(
                                page.keys().truncated()
                                        ? tokenOf(requireNonNull(page.keys().last()))
                                        : null)
                        .keyCount(page.keys().size())
                        .maxKeys(page.limit())
                        .isTruncated(page.keys().truncated())
                        .encodingType(input.encodingType())
                        .contents(page.keys().items())
                        .commonPrefixes(page.commonPrefixes())
                        .build());
    }

    /** As in a bucket that never had versioning, each object is its version {@code null}. Tools empty a bucket by this. */
    private CompletableFuture<ListObjectVersionsOutput> listVersions(
            ListObjectVersionsRequest input, AwsRequest request) {
        return read(
                        new Wanted(
                                input.bucket(),
                                input.prefix(),
                                input.delimiter(),
                                input.keyMarker(),
                                input.maxKeys(),
                                input.encodingType(),
                                true),
                        request)
                .thenApply(page -> ListObjectVersionsOutput.builder()
                        .name(input.bucket())
                        .prefix(page.encoded(requireNonNullElse(input.prefix(), "")))
                        .delimiter(page.encoded(unlessEmpty(input.delimiter())))
                        .keyMarker(page.encoded(requireNonNullElse(input.keyMarker(), "")))
                        .versionIdMarker(requireNonNullElse(input.versionIdMarker(), ""))
                        .nextKeyMarker(
                                page.keys().truncated()
                                        ? page.encoded(page.keys().last())
                                        : null)
                        .nextVersionIdMarker(page.keys().truncated() ? "null" : null)
                        .maxKeys(page.limit())
                        .isTruncated(page.keys().truncated())
                        .encodingType(input.encodingType())
                        .versions(page.keys().items().stream()
                                .map(ObjectListings::versionOf)
                                .toList())
                        .commonPrefixes(page.commonPrefixes())
                        .build());
    }

    private static ObjectVersion versionOf(ListedObject object) {
        return ObjectVersion.builder()
                .key(object.key())
                .versionId("null")
                .isLatest(true)
                .lastModified(object.lastModified())
                .eTag(object.eTag())
                .checksumAlgorithm(object.checksumAlgorithm())
                .checksumType(object.checksumType())
                .size(object.size())
                .storageClass(object.storageClass())
                .owner(object.owner())
                .build();
    }
}
