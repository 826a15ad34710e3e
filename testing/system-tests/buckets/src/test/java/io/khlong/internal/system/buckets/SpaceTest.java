package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static io.khlong.internal.system.buckets.TestBucket.data;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.s3.model.ExpirationStatus;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.LifecycleRule;

/** The memory store counts its bytes exactly, so it shows whether chunks are freed. */
class SpaceTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> options.store(ServerOptions.StoreKind.MEMORY));

    private static final long DAY = Duration.ofDays(1).toMillis();

    private final TestBucket bucket = TestBucket.on(SERVER);
    private final long before = usedBytes();

    private long usedBytes() {
        return (long) bucket.metric("khlong_disk_used_bytes");
    }

    private void awaitChunks(int count) {
        Await.eventually(() ->
                assertThat(Math.round((usedBytes() - before) / (double) CHUNK)).isEqualTo(count));
    }

    @Test
    void theChunksOfAnUploadThatBreaksOffAreFreedAndTheOldObjectStays() throws IOException {
        bucket.put("key", "old");
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT /" + bucket.name() + "/key", 10 * CHUNK);
            connection.send("x".repeat(3 * CHUNK + 1));
            awaitChunks(3);
            assertThat(bucket.text("key")).isEqualTo("old");
        }

        awaitChunks(0);
        assertThat(bucket.text("key")).isEqualTo("old");
    }

    @Test
    void anUploadThatStallsLosesItsChunksAndCannotBecomeAnObjectWithoutThem() throws IOException {
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT /" + bucket.name() + "/key", 2 * CHUNK + 2);
            connection.send("x".repeat(2 * CHUNK + 1));
            awaitChunks(2);

            SERVER.advance(Duration.ofMinutes(10));
            SERVER.advance(Duration.ofMinutes(1));
            awaitChunks(0);
            connection.send("x");
            assertThat(connection.reply().body()).contains("RequestTimeout");
        }
        assertThat(bucket.keys()).isEmpty();
    }

    @Test
    void whatIsReplacedRefusedLeftOutAbortedOrDeletedIsFreed() {
        bucket.put("key", data(70 * CHUNK), call -> {});
        bucket.put("key", data(2 * CHUNK), call -> {});
        TestBucket.refused(
                "BadDigest", () -> bucket.put("key", data(3 * CHUNK), call -> call.checksumCRC32("AAAAAA==")));
        awaitChunks(2);

        String aborted = bucket.beginUpload("key");
        bucket.uploadPart("key", aborted, 1, data(2 * CHUNK));
        bucket.s3()
                .abortMultipartUpload(
                        call -> call.bucket(bucket.name()).key("key").uploadId(aborted));
        String upload = bucket.beginUpload("key");
        bucket.uploadPart("key", upload, 1, data(2 * CHUNK));
        bucket.uploadPart("key", upload, 2, data(2 * CHUNK));
        bucket.complete("key", upload, bucket.uploadPart("key", upload, 1, data(3 * CHUNK)));
        assertThat(bucket.get("key")).hasSize(3 * CHUNK);
        awaitChunks(3);

        bucket.delete("key");
        awaitChunks(0);
    }

    @Test
    void aLifecycleRuleRemovesWhatItCoversAtTheMidnightAfterItsDays() {
        bucket.s3()
                .putBucketLifecycleConfiguration(call -> call.bucket(bucket.name())
                        .lifecycleConfiguration(it -> it.rules(LifecycleRule.builder()
                                .id("scratch")
                                .status(ExpirationStatus.ENABLED)
                                .filter(filter -> filter.prefix("tmp/"))
                                .expiration(expiry -> expiry.days(2))
                                .abortIncompleteMultipartUpload(abort -> abort.daysAfterInitiation(2))
                                .build())));
        IntStream.range(0, 300).parallel().forEach(i -> bucket.put("tmp/" + i, ""));
        bucket.put("tmp/large", data(2 * CHUNK), call -> {});
        bucket.uploadPart("tmp/upload", bucket.beginUpload("tmp/upload"), 1, data(CHUNK));
        bucket.put("kept", "text");
        HeadObjectResponse head = bucket.head("tmp/0");
        long written = head.lastModified().toEpochMilli();
        assertThat(head.expiration()).contains("00:00:00 GMT", "rule-id=\"scratch\"");

        SERVER.advance(Duration.ofMillis((written / DAY + 3) * DAY - written - 1_001));
        assertThat(bucket.keys()).hasSize(302);

        SERVER.advance(Duration.ofMillis(1_001));
        assertThat(bucket.keys()).containsExactly("kept");
        assertThat(bucket.metric("khlong_s3_objects_expired_total")).isEqualTo(301);
        assertThat(bucket.metric("khlong_s3_multipart_uploads")).isZero();
        assertThat(bucket.metric("khlong_s3_size_bytes")).isEqualTo(4);
        awaitChunks(0);
    }

    @Test
    void anUploadOutlastsAJumpOfTheClock() throws IOException {
        try (RawConnection connection = new RawConnection(SERVER.endpoint())) {
            connection.sendHead("PUT /" + bucket.name() + "/key", CHUNK + 2);
            connection.send("x".repeat(CHUNK + 1));
            awaitChunks(1);

            SERVER.advance(Duration.ofHours(1));

            connection.send("x");
            assertThat(connection.reply().status()).isEqualTo(200);
        }
    }
}
