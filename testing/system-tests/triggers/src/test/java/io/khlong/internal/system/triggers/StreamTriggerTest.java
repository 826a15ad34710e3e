package io.khlong.internal.system.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sns.SnsClient;
import tools.jackson.databind.JsonNode;

class StreamTriggerTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(Site::withLambda);

    private final Site site = new Site(SERVER);

    private void failOn(String payload) {
        site.function = records -> Site.payloadsOf(records).contains(payload) ? Site.ERROR : Site.OK;
    }

    @Test
    void eventHasAwsShape() {
        String stream = site.stream(1);
        site.trigger(stream, settings -> {});
        assertThat(site.lastResult()).isEqualTo("No records processed");
        String number = site.put("hello").get(0);
        site.awaitLag(0);

        JsonNode record = site.calls.get(0).json().at("/Records/0");
        assertThat(record.propertyNames())
                .containsExactly(
                        "kinesis",
                        "eventSource",
                        "eventVersion",
                        "eventID",
                        "eventName",
                        "invokeIdentityArn",
                        "awsRegion",
                        "eventSourceARN");
        assertThat(record.path("kinesis").propertyNames())
                .containsExactly(
                        "kinesisSchemaVersion",
                        "partitionKey",
                        "sequenceNumber",
                        "data",
                        "approximateArrivalTimestamp");
        var parsed = LambdaEventSerializers.serializerFor(
                        KinesisEvent.class, getClass().getClassLoader())
                .fromJson(site.calls.get(0).text())
                .getRecords()
                .get(0);
        assertThat(parsed.getEventID()).isEqualTo("shardId-000000000000:" + number);
        assertThat(parsed.getEventSourceARN()).isEqualTo(stream);
        assertThat(UTF_8.decode(parsed.getKinesis().getData()).toString()).isEqualTo("hello");
        assertThat(parsed.getKinesis().getApproximateArrivalTimestamp().toInstant())
                .isEqualTo(arrivalOf(number));
    }

    private Instant arrivalOf(String number) {
        String iterator = site.kinesis
                .getShardIterator(request -> request.streamName(site.name)
                        .shardId("shardId-000000000000")
                        .shardIteratorType("AT_SEQUENCE_NUMBER")
                        .startingSequenceNumber(number))
                .shardIterator();
        return site.kinesis
                .getRecords(request -> request.shardIterator(iterator))
                .records()
                .get(0)
                .approximateArrivalTimestamp();
    }

    @ParameterizedTest
    @CsvSource({"TRIM_HORIZON, old mid new", "AT_TIMESTAMP, mid new", "LATEST, new"})
    void startsWhereItIsTold(String position, String expected) {
        String stream = site.stream(1);
        site.put("old");
        SERVER.advance(Duration.ofSeconds(5));
        Instant time = arrivalOf(site.put("mid").get(0));
        site.trigger(
                stream,
                settings -> settings.startingPosition(position)
                        .startingPositionTimestamp(position.equals("AT_TIMESTAMP") ? time : null));
        site.put("new");
        site.awaitLag(0);

        assertThat(String.join(" ", site.payloads())).isEqualTo(expected);
        assertThat(site.skipped()).isEmpty();
    }

    @Test
    void batchGoesWhenItIsFullOrItsWindowEnds() {
        site.trigger(site.stream(1), settings -> settings.batchSize(3).maximumBatchingWindowInSeconds(200));
        Stream.of("a", "b", "c", "d").forEach(site::put);
        site.awaitLag(1);
        SERVER.advance(Duration.ofSeconds(150));
        site.awaitLag(1);
        assertThat(site.status().path("lagMillis").longValue()).isBetween(150_000L, 200_000L);

        SERVER.advance(Duration.ofSeconds(50));
        site.awaitLag(0);
        assertThat(site.batches()).containsExactly(List.of("a", "b", "c"), List.of("d"));
    }

    @Test
    void childrenWaitForTheirParent() {
        String stream = site.stream(1);
        site.put("a1");
        site.kinesis.updateShardCount(
                request -> request.streamName(site.name).targetShardCount(2).scalingType("UNIFORM_SCALING"));
        site.put("a2", "b2");
        failOn("a1");
        site.trigger(stream, settings -> {});
        site.retryUntilCalls(3);
        assertThat(site.payloads()).containsOnly("a1");

        failOn("");
        SERVER.advance(Duration.ofSeconds(60));
        site.retryUntilCalls(site.calls.size() + 1);
        site.awaitLag(0);
        assertThat(site.payloads()).contains("a2", "b2");
    }

    @Test
    void failingKeyHoldsUpOnlyItsLaneAndKeysKeepTheirOrderWhenTheFactorChanges() {
        String stream = site.stream(1);
        List<String> accepted = new CopyOnWriteArrayList<>();
        AtomicBoolean broken = new AtomicBoolean(true);
        site.function = records -> broken.get() && Site.payloadsOf(records).contains("a1")
                ? Site.ERROR
                : accepted.addAll(Site.payloadsOf(records)) ? Site.OK : Site.ERROR;
        site.put("a1", "b1", "a2", "b2", "a3", "b3");
        site.trigger(stream, settings -> settings.parallelizationFactor(2).batchSize(2));
        Await.eventually(() -> assertThat(accepted).containsExactly("b1", "b2", "b3"));

        site.update(changes -> changes.parallelizationFactor(3));
        site.put("a4", "b4");
        broken.set(false);
        Await.until("all records", () -> {
            SERVER.advance(Duration.ofSeconds(5));
            return accepted.size() >= 8;
        });
        assertThat(accepted).filteredOn(each -> each.startsWith("a")).containsExactly("a1", "a2", "a3", "a4");
        assertThat(accepted).filteredOn(each -> each.startsWith("b")).containsExactly("b1", "b2", "b3", "b4");
    }

    @Test
    void bisectingFindsTheBadRecordAndTheQueueIsToldOfIt() {
        String stream = site.stream(1);
        String failures = site.queue();
        List<String> numbers = site.put("a", "b", "c", "d");
        failOn("c");
        site.trigger(
                stream,
                settings -> settings.bisectBatchOnFunctionError(true)
                        .maximumRetryAttempts(0)
                        .destinationConfig(config -> config.onFailure(to -> to.destination(failures))));
        site.awaitLag(0);

        assertThat(site.batches())
                .extracting(batch -> String.join("", batch))
                .containsExactly("abcd", "ab", "cd", "c", "d");
        JsonNode notice = RawAws.JSON.readTree(site.awaitMessages(failures).get(0));
        assertThat(notice.propertyNames())
                .containsExactly("requestContext", "responseContext", "version", "timestamp", "KinesisBatchInfo");
        assertThat(notice.at("/requestContext/condition").stringValue()).isEqualTo("RetryAttemptsExhausted");
        assertThat(notice.at("/requestContext/approximateInvokeCount").intValue())
                .isEqualTo(1);
        assertThat(notice.at("/KinesisBatchInfo/startSequenceNumber").stringValue())
                .isEqualTo(numbers.get(2));
        assertThat(notice.at("/KinesisBatchInfo/batchSize").intValue()).isEqualTo(1);
    }

    @Test
    void reportedFailureBecomesTheCheckpointAndARangeWithNoDestinationIsRecorded() {
        String stream = site.stream(1);
        List<String> numbers = site.put("a", "b", "c");
        site.function = records -> Site.failing(numbers.get(2), numbers.get(1));
        site.trigger(
                stream,
                settings ->
                        settings.maximumRetryAttempts(2).functionResponseTypesWithStrings("ReportBatchItemFailures"));
        site.retryUntilCalls(3);
        site.awaitLag(0);
        SERVER.restart();

        assertThat(site.batches()).extracting(batch -> String.join("", batch)).containsExactly("abc", "bc", "bc");
        assertThat(site.skipped()).singleElement().satisfies(range -> {
            assertThat(range.path("startSequenceNumber").stringValue()).isEqualTo(numbers.get(1));
            assertThat(range.path("endSequenceNumber").stringValue()).isEqualTo(numbers.get(2));
        });
        assertThat(site.status().path("skippedRecords").intValue()).isEqualTo(2);
    }

    @Test
    void recordsThatAreTooOldGoToTheBucketWithTheirData() {
        String stream = site.stream(1);
        S3Client s3 = SERVER.client(S3Client.builder().forcePathStyle(true));
        s3.createBucket(request -> request.bucket("failed-batches"));
        site.put("old");
        SERVER.advance(Duration.ofSeconds(601));
        site.put("new");
        site.trigger(
                stream,
                settings -> settings.maximumRecordAgeInSeconds(600)
                        .destinationConfig(
                                config -> config.onFailure(to -> to.destination("arn:aws:s3:::failed-batches"))));
        site.awaitLag(0);

        assertThat(site.payloads()).containsExactly("new");
        String key = s3.listObjectsV2(request -> request.bucket("failed-batches"))
                .contents()
                .get(0)
                .key();
        assertThat(key).startsWith("aws/lambda/" + site.uuid + "/shardId-000000000000/");
        JsonNode notice = RawAws.JSON.readTree(
                s3.getObjectAsBytes(request -> request.bucket("failed-batches").key(key))
                        .asUtf8String());
        assertThat(notice.at("/requestContext/condition").stringValue()).isEqualTo("RecordAgeExceeded");
        assertThat(Site.payloadsOf(RawAws.JSON
                        .readTree(notice.path("payload").stringValue())
                        .path("Records")))
                .containsExactly("old");
    }

    @Test
    void topicIsToldAndItsRefusalIsRecorded() {
        SnsClient sns = SERVER.client(SnsClient.builder());
        String topic = sns.createTopic(request -> request.name(site.name)).topicArn();
        String queue = site.queue();
        sns.subscribe(request -> request.topicArn(topic).protocol("sqs").endpoint(queue));
        site.function = records -> Site.ERROR;
        site.trigger(
                site.stream(1),
                settings -> settings.maximumRetryAttempts(0)
                        .destinationConfig(config -> config.onFailure(to -> to.destination(topic))));
        site.put("a");
        assertThat(site.awaitMessages(queue))
                .singleElement()
                .asString()
                .contains("KinesisBatchInfo")
                .doesNotContain("Subject");

        sns.deleteTopic(request -> request.topicArn(topic));
        site.put("b");
        Await.eventually(() ->
                assertThat(site.skipped().at("/0/refusal").stringValue("")).isNotEmpty());
    }

    @Test
    void largeRecordsAreSplitAtSixMegabytesAndOneThatCannotFitIsRecorded() {
        String stream = site.stream(1);
        site.kinesis.updateMaxRecordSize(request -> request.streamARN(stream).maxRecordSizeInKiB(10_240));
        for (int kilobytes : List.of(2_000, 2_000, 2_000, 5_000, 1)) {
            site.put("x".repeat(kilobytes * 1_000));
        }
        site.trigger(stream, settings -> {});
        site.awaitLag(0);

        assertThat(site.batches()).extracting(List::size).containsExactly(2, 1, 1);
        assertThat(site.skipped().at("/0/condition").stringValue()).isEqualTo("MaximumPayloadSizeExceeded");
    }

    @Test
    void throttlingUsesUpNoRetries() {
        site.function = records -> site.calls.size() < 2 ? new StandIn.Reply(429, "{}") : Site.OK;
        site.trigger(site.stream(1), settings -> settings.maximumRetryAttempts(0));
        site.put("a");
        site.retryUntilCalls(3);
        site.awaitLag(0);

        assertThat(site.skipped()).isEmpty();
    }

    @Test
    void filterSeesTheDataAndTheKeyOfAConsumersRecords() {
        String stream = site.stream(1);
        String consumer = site.kinesis
                .registerStreamConsumer(request -> request.streamARN(stream).consumerName("c"))
                .consumer()
                .consumerARN();
        site.put("{\"kind\":\"buy\"}", "{\"kind\":\"sell\"}", "key", "other");
        site.trigger(
                consumer,
                settings -> settings.filterCriteria(
                        Site.filters("{\"data\":{\"kind\":[\"buy\"]}}", "{\"partitionKey\":[\"k\"]}")));
        site.awaitLag(0);

        assertThat(site.payloads()).containsExactly("{\"kind\":\"buy\"}", "key");
    }

    @Test
    void checkpointOutlastsARestartAndAnOpenCallIsMadeAgain() {
        site.function = records -> Site.payloadsOf(records).contains("b") ? StandIn.Reply.NEVER : Site.OK;
        site.trigger(site.stream(1), settings -> settings.batchSize(1));
        site.put("a", "b", "c");
        site.awaitCalls(2);
        site.function = records -> Site.OK;
        SERVER.restart();
        site.awaitLag(0);

        assertThat(site.payloads()).containsExactly("a", "b", "b", "c");
    }

    @Test
    void recordsThatExpireUnreadAreRecorded() {
        site.trigger(
                site.stream(1), settings -> settings.startingPosition("LATEST").enabled(false));
        site.put("a", "b");
        SERVER.advance(Duration.ofHours(25));
        site.put("c");
        site.update(changes -> changes.enabled(true));
        site.awaitLag(0);

        assertThat(site.payloads()).containsExactly("c");
        assertThat(site.skipped().at("/0/condition").stringValue()).isEqualTo("RecordsExpired");
        assertThat(site.skipped().at("/0/records").intValue()).isEqualTo(2);
    }

    @Test
    void streamThatIsMadeAgainIsReadFromItsStart() {
        site.trigger(site.stream(1), settings -> {});
        site.put("a");
        site.awaitLag(0);
        site.kinesis.deleteStream(request -> request.streamName(site.name));
        site.stream(2);
        site.put("b");
        site.retryUntilCalls(2);

        assertThat(site.payloads()).containsExactly("a", "b");
    }

    @Test
    void aRecordThatCrashesTheFunctionUsesUpItsRetries() {
        site.function = records -> {
            if (Site.payloadsOf(records).contains("bad")) {
                throw new IllegalStateException("The stand-in closes the connection");
            }
            return Site.OK;
        };
        String stream = site.stream(1);
        site.put("a", "bad", "c");
        site.trigger(stream, settings -> settings.maximumRetryAttempts(0).bisectBatchOnFunctionError(true));

        site.retryUntilCalls(2);

        assertThat(site.payloads()).containsExactly("a", "c");
        assertThat(site.skipped()).hasSize(1);
    }

    @Test
    void recordsThatExpireBeforeTheFirstReadAreRecorded() {
        site.trigger(site.stream(1), settings -> settings.enabled(false));
        site.put("a", "b", "c");
        SERVER.advance(Duration.ofHours(25));

        site.update(settings -> settings.enabled(true));

        Await.eventually(
                () -> assertThat(site.skipped()).singleElement().asString().contains("RecordsExpired"));
    }
}
