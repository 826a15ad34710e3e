package io.khlong.internal.system.buckets;

import static io.khlong.internal.system.buckets.TestBucket.CHUNK;
import static io.khlong.internal.system.buckets.TestBucket.data;
import static io.khlong.internal.system.buckets.TestBucket.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.buckets.model.BucketsRoutes;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import io.khlong.internal.wire.rest.RestRoute;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;
import software.amazon.awssdk.services.sqs.SqsClient;

class BucketAccessTest {
    private static final String WRITER = "writer";
    private static final String DENIED = "AccessDenied";
    private static final String STRANGERS = "'Effect':'Allow','Principal':{'AWS':'222222222222'}";

    @RegisterExtension
    static final TestServer SERVER = Keys.server(Keys.limited(
            WRITER,
            Keys.OWNERS_ACCOUNT,
            "{'Effect':'Allow','Action':['s3:PutObject','s3:DeleteObject'],'Resource':'arn:aws:s3:::*/own/*'},"
                    + "{'Effect':'Deny','Action':'s3:DeleteObject','Resource':'arn:aws:s3:::*/own/kept'}"));

    private final TestBucket bucket = TestBucket.on(SERVER, Keys.OWNER);
    private final TestBucket asStranger = bucket.as(SERVER, Keys.STRANGER);

    private static S3Presigner presigner() {
        return S3Presigner.builder()
                .endpointOverride(SERVER.endpoint())
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(Keys.OWNER, Keys.SECRET)))
                .build();
    }

    private static RawConnection.Reply call(String methodAndTarget, String body, String... headers) throws IOException {
        return RawConnection.call(SERVER.endpoint(), methodAndTarget, body, headers);
    }

    @Test
    void everyOperationIsClosedToStrangersPowerlessKeysAndUnsignedRequests() throws IOException {
        bucket.put("key", "confidential");
        String upload = bucket.beginUpload("key");
        int refusedByPolicy = 0;
        for (RestRoute route : BucketsRoutes.ALL) {
            String path = "/"
                    + String.join("/", route.path())
                            .replace("{Bucket}", bucket.name())
                            .replace("{Key+}", "key");
            Map<String, String> query = new TreeMap<>();
            route.query().forEach(name -> query.put(name, name.equals("uploadId") ? upload : "2"));
            for (String keyId : List.of(Keys.STRANGER, Keys.POWERLESS, "")) {
                if (keyId.equals(Keys.STRANGER)
                        && (route.path().isEmpty() || route.operation().equals("CreateBucket"))) {
                    continue;
                }
                String outcome =
                        SignedRequests.outcome(SERVER.endpoint(), route, path, query, bucket.name() + "/key", keyId);
                assertThat(outcome)
                        .as("%s as '%s'", route.operation(), keyId)
                        .matches(
                                "(?s)403.*|404 <UnknownOperationException/>.*|501.*do not support.*|400.*MalformedXML.*")
                        .doesNotContain("confidential");
                refusedByPolicy += outcome.contains("is not authorized") ? 1 : 0;
            }
        }
        assertThat(refusedByPolicy).isGreaterThan(100);
        assertThat(bucket.text("key")).isEqualTo("confidential");
    }

    @Test
    void aBucketsPolicyOpensJustWhatItNames() {
        bucket.put("shared/a", "open");
        bucket.put("private", "closed");
        bucket.setPolicy("{" + STRANGERS + ",'Action':'s3:GetObject','Resource':'" + bucket.arn() + "/shared/*'}," + "{"
                + STRANGERS + ",'Action':'s3:ListBucket','Resource':'" + bucket.arn()
                + "','Condition':{'StringLike':{'s3:prefix':'shared/*'}}}");
        TestBucket theirs = TestBucket.on(SERVER, Keys.STRANGER);
        Consumer<String> copy = key -> theirs.s3()
                .copyObject(call -> call.sourceBucket(bucket.name())
                        .sourceKey(key)
                        .destinationBucket(theirs.name())
                        .destinationKey("copy"));

        assertThat(asStranger
                        .s3()
                        .listObjectsV2(call -> call.bucket(bucket.name()).prefix("shared/"))
                        .contents())
                .hasSize(1);
        copy.accept("shared/a");
        refused(DENIED, () -> copy.accept("private"));
        refused(DENIED, () -> asStranger.get("private"));
        refused(DENIED, asStranger::keys);
        refused(DENIED, () -> asStranger.put("shared/a", data(2 * CHUNK), call -> {}));
        assertThat(theirs.text("copy")).isEqualTo("open");
        refused(
                "MalformedPolicy",
                () -> bucket.setPolicy(
                        "{" + STRANGERS
                                + ",'Action':'s3:*','Resource':'*','Condition':{'StringEquals':{'s3:ExistingObjectTag/open':'yes'}}}"));
    }

    @Test
    void aKeysPolicyIsAskedAboutEachObjectOfABatch() {
        TestBucket writer = bucket.as(SERVER, WRITER);
        bucket.put("others", "");
        writer.put("own/a", data(2 * CHUNK), call -> {});
        refused(DENIED, () -> writer.put("own/b", data(1), call -> call.tagging("a=b")));

        DeleteObjectsResponse result = writer.deleteAll(List.of("others", "own/a"));

        assertThat(result.deleted()).extracting(DeletedObject::key).containsExactly("own/a");
        assertThat(result.errors()).extracting(S3Error::code).containsExactly(DENIED);
        assertThat(bucket.keys()).containsExactly("others");
    }

    @Test
    void aQueueTakesEventsOnlyIfItsPolicyAllowsTheBucket() {
        SqsClient sqs = SERVER.client(SqsClient.builder(), Keys.OWNER, Clients.REGION);
        String queue = sqs.createQueue(call -> call.queueName(bucket.name())).queueUrl();
        QueueConfiguration rule = QueueConfiguration.builder()
                .queueArn("arn:aws:sqs:us-east-1:111111111111:" + bucket.name())
                .eventsWithStrings("s3:ObjectCreated:*")
                .build();
        Consumer<TestBucket> notify = from -> from.s3()
                .putBucketNotificationConfiguration(
                        call -> call.bucket(from.name()).notificationConfiguration(it -> it.queueConfigurations(rule)));
        refused("InvalidArgument", () -> notify.accept(bucket));

        sqs.setQueueAttributes(
                call -> call.queueUrl(queue)
                        .attributesWithStrings(
                                Map.of(
                                        "Policy",
                                        Keys.policy(
                                                "{'Effect':'Allow','Principal':{'Service':'s3.amazonaws.com'},'Action':'sqs:SendMessage','Resource':'*','Condition':"
                                                        + "{'ArnLike':{'aws:SourceArn':'arn:aws:s3:*:*:test-*'},'StringEquals':{'aws:SourceAccount':'111111111111'}}}"))));
        notify.accept(bucket);

        refused("InvalidArgument", () -> notify.accept(TestBucket.on(SERVER, Keys.STRANGER)));
        assertThat(sqs.receiveMessage(call -> call.queueUrl(queue).waitTimeSeconds(20))
                        .messages())
                .hasSize(1);
    }

    @Test
    void aPresignedUrlIsGoodForItsOwnCallAlone() throws IOException {
        bucket.put("secret", "confidential");
        String target;
        try (S3Presigner presigner = presigner()) {
            target = presigner
                    .presignPutObject(it -> it.signatureDuration(Duration.ofMinutes(1))
                            .putObjectRequest(put -> put.bucket(bucket.name()).key("a b/ก")))
                    .url()
                    .getFile();
        }

        assertThat(call("PUT " + target, "x".repeat(CHUNK + 1)).status()).isEqualTo(200);
        assertThat(call("GET " + target, "").body()).contains("SignatureDoesNotMatch");
        assertThat(call("PUT " + target.replace("/a%20b/", "/c/"), "").body()).contains("SignatureDoesNotMatch");
        assertThat(call("PUT " + target + "&tagging", "").body()).contains("SignatureDoesNotMatch");
        assertThat(call("PUT " + target, "", "x-amz-copy-source: " + bucket.name() + "/secret")
                        .body())
                .contains("were not signed");
        assertThat(call("GET /" + bucket.name() + "/secret?AWSAccessKeyId=owner&Expires=9999999999&Signature=x", "")
                        .body())
                .contains("Signature Version 2");
        assertThat(bucket.get("a b/ก")).hasSize(CHUNK + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "trailer", "nothing"})
    void aSignedChunkOrTrailerThatWasChangedOnTheWayIsRefused(String changed) throws IOException {
        String outcome = SignedRequests.putInChunks(
                SERVER.endpoint(), "/" + bucket.name() + "/key", "data".repeat(CHUNK / 2), body -> switch (changed) {
                    case "data" -> body.replaceFirst("data", "DATA");
                    case "trailer" -> body.replaceFirst("crc32:.{6}", "crc32:AAAAAA");
                    default -> body;
                });

        assertThat(outcome).contains(changed.equals("nothing") ? "200" : "SignatureDoesNotMatch");
        assertThat(bucket.keys()).hasSize(changed.equals("nothing") ? 1 : 0);
    }

    @Test
    void theConsoleAndTheMetricsShowABucketOnlyToItsAccount() {
        for (String route : List.of("metrics", "console/api/overview", "console/api/bucket?name=" + bucket.name())) {
            String url = SERVER.endpoint() + "/_khlong/" + route;
            assertThat(RawHttp.get(url, "Authorization", Keys.basic(Keys.OWNER, Keys.SECRET))
                            .body())
                    .contains('"' + bucket.name() + '"');
            assertThat(RawHttp.get(url, "Authorization", Keys.basic(Keys.STRANGER, Keys.SECRET))
                            .body())
                    .doesNotContain('"' + bucket.name() + '"');
        }
    }

    @Test
    void aKeysDenialSparesOnlyItsOwnObjectsOfABatchWhereverTheyStand() {
        List<String> keys = Stream.concat(
                        Stream.of("own/kept"), IntStream.range(0, 300).mapToObj(i -> "own/" + i))
                .toList();
        List<String> lastDenied =
                Stream.concat(keys.stream().skip(1), Stream.of("others")).toList();

        assertThat(bucket.as(SERVER, WRITER).deleteAll(keys).errors())
                .extracting(S3Error::key)
                .containsExactly("own/kept");
        assertThat(bucket.as(SERVER, WRITER).deleteAll(lastDenied).errors())
                .extracting(S3Error::key)
                .containsExactly("others");
    }

    @Test
    void anUploadsPartsAreJudgedByTheEncryptionThatItBeganWith() {
        String plain = bucket.beginUpload("key");
        bucket.setPolicy("{'Effect':'Deny','Principal':'*','Action':'s3:PutObject','Resource':'" + bucket.arn()
                + "/*','Condition':{'StringNotEquals':{'s3:x-amz-server-side-encryption':'AES256'}}}");
        String upload = bucket.s3()
                .createMultipartUpload(
                        call -> call.bucket(bucket.name()).key("key").serverSideEncryption("AES256"))
                .uploadId();

        bucket.complete("key", upload, bucket.uploadPart("key", upload, 1, data(3)));

        assertThat(bucket.get("key")).hasSize(3);
        refused(DENIED, () -> bucket.beginUpload("key"));
        refused(DENIED, () -> bucket.uploadPart("key", plain, 1, data(3)));
    }

    @Test
    void aPolicyMustBeAboutItsBucketAndIsPublicIfItAllowsEveryone() {
        String toAll = "{'Effect':'Allow','Principal':'*','Action':'s3:GetObject','Resource':'" + bucket.arn();
        refused("MalformedPolicy", () -> bucket.setPolicy(toAll + "x/*'}"));
        bucket.setPolicy(toAll + "/*'}");

        assertThat(bucket.s3()
                        .getBucketPolicyStatus(call -> call.bucket(bucket.name()))
                        .policyStatus()
                        .isPublic())
                .isTrue();
    }
}
