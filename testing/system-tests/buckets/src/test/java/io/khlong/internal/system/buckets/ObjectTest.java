package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static io.khlong.internal.system.buckets.TestBucket.data;
import static io.khlong.internal.system.buckets.TestBucket.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;

class ObjectTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestBucket bucket = TestBucket.on(SERVER);
    private final S3Client s3 = bucket.s3();
    private final String name = bucket.name();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 64 << 10, (64 << 10) + 1, CHUNK - 1, CHUNK, CHUNK + 1, 5 * CHUNK, 5 * CHUNK + 7})
    void anObjectOfAnySizeComesBackAsItWasPutAndCopied(int size) {
        byte[] data = data(size);

        assertThat(bucket.put("key", data, call -> {})).isEqualTo('"' + Digests.hex(Digests.md5(data)) + '"');
        s3.copyObject(call ->
                call.sourceBucket(name).sourceKey("key").destinationBucket(name).destinationKey("copy"));

        assertThat(bucket.get("key")).isEqualTo(data);
        assertThat(bucket.get("copy")).isEqualTo(data);
        assertThat(bucket.head("copy").checksumCRC32())
                .isNotNull()
                .isEqualTo(bucket.head("key").checksumCRC32());
    }

    @Test
    void keysAreDataAndNeverPaths() {
        List<String> keys = List.of(
                "../up",
                "/leading",
                "a//b",
                "a/./b",
                "a b+c%20d",
                "dir/",
                "?uploads&x=#",
                "<&>\"'",
                "tab\tnul\0",
                "ก😀",
                "_khlong/health",
                "k".repeat(1_024));
        keys.forEach(key -> bucket.put(key, key));

        keys.forEach(key -> assertThat(bucket.text(key)).isEqualTo(key));
        assertThat(bucket.keys()).containsExactlyInAnyOrderElementsOf(keys);
        refused("KeyTooLongError", () -> bucket.put("ก".repeat(342), "1,026 bytes"));
    }

    @Test
    void anyRangeIsServedWhicheverChunksItCrosses() {
        byte[] data = data(6 * CHUNK + 100);
        bucket.put("key", data, call -> {});
        Random random = new Random(1);
        for (int i = 0; i < 30; i++) {
            int first = Math.max(0, random.nextInt(7) * CHUNK + random.nextInt(3) - 1);
            int last = first + random.nextInt(6) * CHUNK + random.nextInt(3);
            assertThat(bucket.get("key", "bytes=" + first + "-" + last))
                    .isEqualTo(Arrays.copyOfRange(data, first, Math.min(data.length, last + 1)));
        }
        assertThat(bucket.get("key", "bytes=-8")).isEqualTo(Arrays.copyOfRange(data, data.length - 8, data.length));
        refused("InvalidRange", () -> bucket.get("key", "bytes=" + data.length + "-"));
    }

    @Test
    void exactlyOneOfManyConditionalWritersWins() {
        List<Integer> winners = IntStream.range(0, 16)
                .parallel()
                .boxed()
                .filter(writer -> catchThrowableOfType(
                                S3Exception.class,
                                () -> bucket.put("lock", data(writer + 1), call -> call.ifNoneMatch("*")))
                        == null)
                .toList();

        assertThat(winners).hasSize(1);
        assertThat(bucket.get("lock")).isEqualTo(data(winners.get(0) + 1));
        refused("PreconditionFailed", () -> bucket.put("lock", data(2 * CHUNK), call -> call.ifMatch("other")));
        refused(
                "PreconditionFailed",
                () -> s3.deleteObject(call -> call.bucket(name).key("lock").ifMatch("other")));
        bucket.put("lock", data(99), call -> call.ifMatch(bucket.head("lock").eTag()));
        assertThat(bucket.get("lock")).hasSize(99);
    }

    @Test
    void aConditionalReadSaysWhetherTheObjectHasChanged() {
        String etag = bucket.put("key", "text");
        Instant modified = bucket.head("key").lastModified();

        assertThat(catchThrowableOfType(
                                S3Exception.class,
                                () -> s3.getObject(
                                        call -> call.bucket(name).key("key").ifNoneMatch(etag)))
                        .statusCode())
                .isEqualTo(304);
        assertThat(catchThrowableOfType(
                                S3Exception.class,
                                () -> s3.getObject(
                                        call -> call.bucket(name).key("key").ifModifiedSince(modified)))
                        .statusCode())
                .isEqualTo(304);
        refused(
                "PreconditionFailed",
                () -> s3.getObject(call -> call.bucket(name).key("key").ifUnmodifiedSince(modified.minusSeconds(1))));
        assertThat(s3.getObjectAsBytes(call -> call.bucket(name).key("key").ifMatch(etag))
                        .asUtf8String())
                .isEqualTo("text");
    }

    @Test
    void metadataAndTagsAreKeptAndACopyKeepsOrReplacesThem() {
        bucket.put(
                "key",
                data(9),
                call -> call.contentType("text/csv")
                        .contentEncoding("gzip")
                        .cacheControl("no-cache")
                        .metadata(Map.of("Colour", "red"))
                        .tagging("team=a+b"));
        s3.copyObject(call ->
                call.sourceBucket(name).sourceKey("key").destinationBucket(name).destinationKey("same"));
        s3.copyObject(call -> call.sourceBucket(name)
                .sourceKey("key")
                .destinationBucket(name)
                .destinationKey("key")
                .metadataDirective(MetadataDirective.REPLACE)
                .contentType("text/html"));

        assertThat(bucket.head("same"))
                .extracting(
                        HeadObjectResponse::contentType,
                        HeadObjectResponse::contentEncoding,
                        HeadObjectResponse::cacheControl,
                        HeadObjectResponse::metadata)
                .containsExactly("text/csv", "gzip", "no-cache", Map.of("colour", "red"));
        assertThat(s3.getObjectTagging(call -> call.bucket(name).key("same")).tagSet())
                .containsExactly(Tag.builder().key("team").value("a b").build());
        assertThat(bucket.head("key").contentType()).isEqualTo("text/html");
        assertThat(bucket.head("key").metadata()).isEmpty();
        assertThat(bucket.get("key")).isEqualTo(data(9));
    }

    @Test
    void aDownloadEndsWithTheVersionThatItBeganWith() throws IOException {
        byte[] first = data(20 << 20);
        bucket.put("key", first, call -> {});
        try (ResponseInputStream<GetObjectResponse> download =
                s3.getObject(call -> call.bucket(name).key("key"))) {
            byte[] start = download.readNBytes(10);
            bucket.put("key", "second");
            bucket.delete("key");

            assertThat(ByteBuffer.allocate(first.length)
                            .put(start)
                            .put(download.readAllBytes())
                            .flip()
                            .equals(ByteBuffer.wrap(first)))
                    .isTrue();
        }
    }

    @Test
    void whatIsNotSupportedIsRefusedByName() {
        Map<String, ThrowingCallable> calls = Map.of(
                "versioning",
                        () -> s3.putBucketVersioning(call -> call.bucket(name)
                                .versioningConfiguration(it -> it.status(BucketVersioningStatus.ENABLED))),
                "ACLs", () -> bucket.put("key", data(1), call -> call.acl(ObjectCannedACL.PUBLIC_READ)),
                "x-amz-grant-read", () -> bucket.put("key", data(1), call -> call.grantRead("id=x")),
                "Object Lock",
                        () -> s3.createBucket(call -> call.bucket("locked").objectLockEnabledForBucket(true)),
                "SSE-C", () -> bucket.put("key", data(1), call -> call.sseCustomerAlgorithm("AES256")),
                "PutBucketWebsite",
                        () -> s3.putBucketWebsite(call -> call.bucket(name).websiteConfiguration(it -> {})),
                "PutBucketReplication",
                        () -> s3.putBucketReplication(
                                call -> call.bucket(name).replicationConfiguration(it -> it.role("r"))));

        calls.forEach(
                (feature, call) -> assertThat(refused("NotImplemented", call)).hasMessageContaining(feature));
        assertThat(bucket.keys()).isEmpty();
    }

    @Test
    void theOtherConfigurationsReadAsThoseOfANewBucket() {
        assertThat(s3.getBucketVersioning(call -> call.bucket(name)).status()).isNull();
        assertThat(s3.getBucketAcl(call -> call.bucket(name)).grants())
                .singleElement()
                .satisfies(grant -> assertThat(grant.grantee().typeAsString()).isEqualTo("CanonicalUser"));
        assertThat(s3.getBucketEncryption(call -> call.bucket(name))
                        .serverSideEncryptionConfiguration()
                        .rules())
                .hasSize(1);
        assertThat(s3.getPublicAccessBlock(call -> call.bucket(name))
                        .publicAccessBlockConfiguration()
                        .blockPublicAcls())
                .isTrue();
        refused("NoSuchWebsiteConfiguration", () -> s3.getBucketWebsite(call -> call.bucket(name)));
        refused("NoSuchBucketPolicy", () -> s3.getBucketPolicy(call -> call.bucket(name)));
        refused("NoSuchBucket", () -> s3.getBucketWebsite(call -> call.bucket("absent")));
    }

    @Test
    void aNameIsOneBucketsInEveryAccountAndRegionUntilItIsEmptiedAndDeleted() {
        S3Client other = SERVER.client(S3Client.builder(), "222222222222", "eu-west-1");
        bucket.put("key", "text");

        refused("BucketAlreadyExists", () -> other.createBucket(call -> call.bucket(name)));
        refused("BucketNotEmpty", () -> s3.deleteBucket(call -> call.bucket(name)));
        refused("AccessDenied", () -> s3.listObjectsV2(call -> call.bucket(name).expectedBucketOwner("222222222222")));
        assertThat(bucket.deleteAll(List.of("key", "absent")).deleted()).hasSize(2);
        s3.deleteBucket(call -> call.bucket(name));
        other.createBucket(call -> call.bucket(name));

        assertThat(s3.getBucketLocation(call -> call.bucket(name)).locationConstraintAsString())
                .isEqualTo("eu-west-1");
        assertThat(other.listBuckets().buckets())
                .singleElement()
                .satisfies(listed -> assertThat(listed.name()).isEqualTo(name));
        assertThat(s3.listBuckets().buckets()).noneMatch(listed -> listed.name().equals(name));
    }

    @Test
    void pagesOfAListingAddUpToWhatAPlainSortWouldGive() {
        Random random = new Random(7);
        NavigableSet<String> keys = new TreeSet<>();
        Supplier<String> text = () -> random.ints(random.nextInt(6), 0, 4)
                .mapToObj(List.of("a", "b", "/", "-")::get)
                .collect(Collectors.joining());
        Stream.generate(text).limit(150).forEach(rest -> keys.add("k" + rest));
        keys.parallelStream().forEach(key -> bucket.put(key, ""));
        for (int i = 0; i < 40; i++) {
            String prefix = "k" + text.get().replaceFirst("(?<=^.?.).*", "");
            String delimiter = List.of("", "/", "-/").get(i % 3);
            String after = i % 2 == 0 ? "" : "k" + text.get();
            int limit = 1 + random.nextInt(12);
            List<String> expected = keys.stream()
                    .filter(key -> key.startsWith(prefix))
                    .map(key -> {
                        int at = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
                        return at < 0 ? key : key.substring(0, at + delimiter.length());
                    })
                    .filter(entry -> entry.compareTo(after) > 0)
                    .distinct()
                    .toList();

            List<ListObjectsV2Response> pages = s3
                    .listObjectsV2Paginator(call -> call.bucket(name)
                            .prefix(prefix)
                            .delimiter(delimiter)
                            .startAfter(after)
                            .maxKeys(limit))
                    .stream()
                    .toList();

            assertThat(pages).hasSize(Math.max(1, (expected.size() + limit - 1) / limit));
            assertThat(pages.stream()
                            .flatMap(page -> Stream.concat(
                                            page.contents().stream().map(S3Object::key),
                                            page.commonPrefixes().stream().map(CommonPrefix::prefix))
                                    .sorted()))
                    .as("prefix %s, delimiter %s, after %s", prefix, delimiter, after)
                    .containsExactlyElementsOf(expected);
        }
        assertThat(s3.listObjects(call -> call.bucket(name).marker(keys.first()))
                        .contents())
                .hasSize(keys.size() - 1);
        assertThat(s3.listObjectVersions(call -> call.bucket(name)).versions())
                .extracting(ObjectVersion::key)
                .containsExactlyElementsOf(keys);
    }
}
