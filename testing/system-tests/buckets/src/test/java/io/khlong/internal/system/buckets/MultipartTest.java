package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static io.khlong.internal.system.buckets.TestBucket.SMALLEST_PART;
import static io.khlong.internal.system.buckets.TestBucket.data;
import static io.khlong.internal.system.buckets.TestBucket.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.TestServer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumType;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.Part;

class MultipartTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestBucket bucket = TestBucket.on(SERVER);
    private final S3Client s3 = bucket.s3();
    private final String name = bucket.name();

    @Test
    void theListedPartsBecomeOneObjectWithTheChecksumOfTheWhole() {
        byte[] whole = data(SMALLEST_PART + 3 + CHUNK + 5);
        int cut = SMALLEST_PART + 3;
        String upload = s3.createMultipartUpload(call -> call.bucket(name)
                        .key("key")
                        .contentType("text/csv")
                        .checksumAlgorithm(ChecksumAlgorithm.CRC32)
                        .checksumType(ChecksumType.FULL_OBJECT))
                .uploadId();
        bucket.uploadPart("key", upload, 7, data(10));
        CompletedPart last = bucket.uploadPart("key", upload, 7, Arrays.copyOfRange(whole, cut, whole.length));
        CompletedPart first = bucket.uploadPart("key", upload, 2, Arrays.copyOf(whole, cut));
        bucket.uploadPart("key", upload, 5, data(10));
        assertThat(s3.listPartsPaginator(call ->
                                call.bucket(name).key("key").uploadId(upload).maxParts(2))
                        .parts())
                .extracting(Part::partNumber)
                .containsExactly(2, 5, 7);
        assertThat(bucket.keys()).isEmpty();

        String etag = bucket.complete("key", upload, first, last).eTag();

        bucket.put("whole", whole, call -> {});
        assertThat(bucket.head("key").checksumCRC32())
                .isEqualTo(bucket.head("whole").checksumCRC32());
        assertThat(bucket.head("key").contentType()).isEqualTo("text/csv");
        assertThat(Arrays.equals(bucket.get("key"), whole)).isTrue();
        assertThat(bucket.get("key", "bytes=" + (cut - 2) + "-" + (cut + 1)))
                .isEqualTo(Arrays.copyOfRange(whole, cut - 2, cut + 2));
        assertThat(s3.getObjectAsBytes(call -> call.bucket(name).key("key").partNumber(2))
                        .asByteArray())
                .hasSize(CHUNK + 5);
        assertThat(bucket.complete("key", upload, first, last).eTag())
                .as("a retry")
                .isEqualTo(etag)
                .endsWith("-2\"");
        assertThat(s3.listMultipartUploads(call -> call.bucket(name)).uploads()).isEmpty();
    }

    @Test
    void aListThatDoesNotFitIsRefusedAndTheUploadGoesOn() {
        String upload = bucket.beginUpload("key");
        CompletedPart first = bucket.uploadPart("key", upload, 1, data(10));
        CompletedPart second = bucket.uploadPart("key", upload, 2, data(20));

        refused("EntityTooSmall", () -> bucket.complete("key", upload, first, second));
        refused("InvalidPartOrder", () -> bucket.complete("key", upload, second, first));
        refused(
                "InvalidPart",
                () -> bucket.complete(
                        "key", upload, first.toBuilder().partNumber(2).build()));
        refused("NoSuchUpload", () -> bucket.complete("other", upload, first));

        bucket.complete("key", upload, second);
        assertThat(bucket.get("key")).isEqualTo(data(20));
    }

    @Test
    void aPartCanBeARangeOfAnotherObject() {
        bucket.put("source", data(3 * CHUNK), call -> {});
        String upload = bucket.beginUpload("key");

        String etag = s3.uploadPartCopy(call -> call.sourceBucket(name)
                        .sourceKey("source")
                        .copySourceRange("bytes=5-" + (2 * CHUNK + 9))
                        .destinationBucket(name)
                        .destinationKey("key")
                        .uploadId(upload)
                        .partNumber(1))
                .copyPartResult()
                .eTag();
        bucket.complete(
                "key", upload, CompletedPart.builder().partNumber(1).eTag(etag).build());

        assertThat(bucket.get("key")).isEqualTo(Arrays.copyOfRange(data(3 * CHUNK), 5, 2 * CHUNK + 10));
    }

    @Test
    void uploadsAreListedByKeyAndAgeUntilTheyAreAborted() {
        String late = bucket.beginUpload("b");
        List<String> early = List.of(bucket.beginUpload("a"), bucket.beginUpload("a"), bucket.beginUpload("a"));
        s3.abortMultipartUpload(call -> call.bucket(name).key("a").uploadId(early.get(1)));

        assertThat(s3.listMultipartUploadsPaginator(call -> call.bucket(name).maxUploads(1))
                        .uploads())
                .extracting(MultipartUpload::uploadId)
                .containsExactly(early.get(0), early.get(2), late);
        refused("NoSuchUpload", () -> bucket.uploadPart("a", early.get(1), 1, data(1)));
    }
}
