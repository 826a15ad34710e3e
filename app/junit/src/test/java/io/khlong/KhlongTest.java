package io.khlong;

import static io.khlong.Calls.json;
import static io.khlong.Calls.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KhlongTest {
    private static final String TOPIC = "TopicArn=arn:aws:sns:us-east-1:000000000000:events";

    @TempDir
    private Path folder;

    @Test
    void eachServerHasItsOwnQueuesClockAndFaults() {
        try (Khlong one = Khlong.start();
                Khlong other = Khlong.start()) {
            query(one, "Action=CreateQueue&QueueName=q");
            query(one, "Action=SendMessage&QueueUrl=q&MessageBody=later&DelaySeconds=900");
            assertThat(query(one, "Action=ReceiveMessage&QueueUrl=q")).doesNotContain("later");

            Instant before = one.now();
            one.advanceClock(Duration.ofMinutes(15));
            one.inject(Fault.error(403, "AccessDenied")
                    .service("sqs")
                    .operation("ReceiveMessage")
                    .resource("q")
                    .count(1));

            assertThat(one.now()).isAfterOrEqualTo(before.plusSeconds(900)).isAfter(other.now());
            assertThat(query(one, "Action=ReceiveMessage&QueueUrl=q")).contains(" 403 ", "AccessDenied");
            assertThat(query(one, "Action=ReceiveMessage&QueueUrl=q")).contains("later");
            assertThat(query(other, "Action=ReceiveMessage&QueueUrl=q")).contains("NonExistentQueue");
        }
    }

    @Test
    void aPartialFailureLeavesTheStruckEntryOutUntilTheRulesAreCleared() {
        String batch = """
                {"QueueUrl": "q", "Entries": [{"Id": "a", "MessageBody": "first"}, {"Id": "b", "MessageBody": "second"}]}""";
        try (Khlong khlong = Khlong.start()) {
            query(khlong, "Action=CreateQueue&QueueName=q");
            khlong.inject(Fault.partialFailure().count(1));
            assertThat(json(khlong, "AmazonSQS.SendMessageBatch", batch)).containsOnlyOnce("InternalError");
            assertThat(query(khlong, "Action=ReceiveMessage&QueueUrl=q&MaxNumberOfMessages=10"))
                    .contains("second")
                    .doesNotContain("first");

            khlong.inject(Fault.partialFailure());
            khlong.clearFaults();
            assertThat(json(khlong, "AmazonSQS.SendMessageBatch", batch))
                    .contains(" 200 ")
                    .doesNotContain("InternalError");
        }
    }

    @Test
    void aPartialFailureDoesNotSaveABatchThatIsRefusedWhole() {
        String batch = """
                {"QueueUrl": "q", "Entries": [{"Id": "%s", "MessageBody": "first"}, {"Id": "b", "MessageBody": "second"}]}""";
        try (Khlong khlong = Khlong.start()) {
            query(khlong, "Action=CreateQueue&QueueName=q");
            khlong.inject(Fault.partialFailure().count(1));

            assertThat(json(khlong, "AmazonSQS.SendMessageBatch", batch.formatted("a".repeat(81))))
                    .contains("InvalidBatchEntryId");
        }
    }

    /** It uses every shaded library: signing, jq, Snappy, the HTTP client, the request signer and the metrics. */
    @Test
    void allOfItWorksAndNoThreadOrFileOutlivesIt() throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Path bucket;
        try (Khlong outside = Khlong.start();
                Khlong khlong = Khlong.builder()
                        .config(file("khlong.yaml", """
                        port: 1
                        store: rocksdb
                        queues: [signed]
                        topics:
                          events:
                            subscriptions: [queue: signed, firehose: split, lambda: notify]
                        firehoses:
                          split:
                            s3:
                              bucket: archive
                              prefix: "!{partitionKeyFromQuery:kind}/"
                              error-output-prefix: errors/
                              compression-format: Snappy
                              dynamic-partitioning-configuration: {enabled: true}
                              processing-configuration:
                                enabled: true
                                processors:
                                  - type: MetadataExtraction
                                    parameters:
                                      - {parameter-name: JsonParsingEngine, parameter-value: JQ-1.6}
                                      - {parameter-name: MetadataExtractionQuery, parameter-value: '{kind: .Type | gsub("[[:lower:]]"; "")}'}
                        """))
                        .setting("lambda-endpoint", outside.endpoint().toString())
                        .start()) {
            khlong.inject(Fault.delay(Duration.ofMillis(1)));
            assertThat(query(khlong, "Action=Publish&Message=hello&" + TOPIC)).contains("MessageId");
            khlong.flushFirehose();
            bucket = khlong.bucket("archive");

            assertThat(query(khlong, "Action=ReceiveMessage&QueueUrl=signed&WaitTimeSeconds=20"))
                    .contains("hello", "Signature");
            assertThat(bucket.resolve("N")).isDirectoryContaining("glob:**.snappy");
            assertThat(Calls.send(khlong, "GET /_khlong/metrics HTTP/1.0\r\n\r\n"))
                    .contains(" 200 ", "signed");

            khlong.reset();
            assertThat(khlong.bucket("archive")).isEmptyDirectory();
        }

        assertThat(bucket).doesNotExist();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .extracting(Thread::getName)
                .allMatch(name -> name.matches("CompletableFutureDelayScheduler|ForkJoinPool.commonPool.*"));
    }

    @Test
    void whatFirehoseDeliversToARealBucketIsAlsoInItsFolder() throws IOException {
        try (Khlong khlong = Khlong.builder().config(file("khlong.yaml", """
                buckets: [archive]
                firehoses:
                  events:
                    s3: {bucket: archive, prefix: events/}
                """)).start()) {
            Path folder = khlong.bucket("archive");
            json(
                    khlong,
                    "Firehose_20150804.PutRecord",
                    "{\"DeliveryStreamName\":\"events\",\"Record\":{\"Data\":\"aGk=\"}}");
            khlong.flushFirehose();

            assertThat(folder).isDirectoryRecursivelyContaining(Files::isRegularFile);
            assertThat(Calls.send(khlong, "GET /archive HTTP/1.0\r\n\r\n")).contains("<Key>events/", "<Size>2</Size>");
        }
    }

    @Test
    void aFileOfResourcesAloneIsAppliedAndServersShareTheKeyThatIsSlowToMake() throws IOException {
        Khlong.Builder builder = Khlong.builder().config(file("khlong.yaml", """
                port: 1
                queues: [q]
                topics: {events: {subscriptions: [{queue: q, raw-message-delivery: true}]}}
                """));
        try (Khlong one = builder.start();
                Khlong other = builder.start()) {
            String arn = query(one, "Action=ListSubscriptions").replaceAll("(?s).*<SubscriptionArn>(.*?)<.*", "$1");
            query(
                    one,
                    "Action=SetSubscriptionAttributes&AttributeName=RawMessageDelivery&AttributeValue=false&SubscriptionArn="
                            + arn);
            query(one, "Action=Publish&Message=hello&" + TOPIC);

            assertThat(query(one, "Action=ReceiveMessage&QueueUrl=q&WaitTimeSeconds=20"))
                    .contains("hello", "Signature");
            assertThat(certificateOf(one)).startsWith("-----BEGIN").isEqualTo(certificateOf(other));
        }
        assertThatIllegalStateException()
                .isThrownBy(Khlong.builder().config(file("khlong.yaml", "queues: [q]\nprot: 1"))::start)
                .withMessageContaining("line 2: unknown key 'prot'; the nearest is 'port'");
    }

    private static String certificateOf(Khlong khlong) {
        return Calls.send(khlong, "GET /_khlong/sns/certificate.pem HTTP/1.0\r\n\r\n")
                .replaceFirst("(?s).*?\r\n\r\n", "");
    }

    @Test
    void tlsMakesItsCertificate() {
        try (Khlong khlong = Khlong.builder().setting("tls", "true").start()) {
            assertThat(khlong.endpoint()).hasScheme("https");
        }
    }

    @Test
    void elasticMqsFileIsRead() throws IOException {
        try (Khlong khlong = Khlong.builder()
                .config(file("elasticmq.conf", "queues { moved {} }"))
                .start()) {
            assertThat(query(khlong, "Action=ListQueues")).contains("/moved<");
        }
    }

    @Test
    void whatIsLeftOutSaysSo() throws IOException {
        Path parquet = file("khlong.yaml", """
                table-schema: {shop.orders: id bigint}
                firehoses:
                  orders:
                    s3:
                      bucket: archive
                      data-format-conversion-configuration:
                        schema-configuration: {database-name: shop, table-name: orders}
                        input-format-configuration: {deserializer: {open-x-json-ser-de: {}}}
                        output-format-configuration: {serializer: {parquet-ser-de: {}}}
                """);

        assertThatIllegalStateException()
                .isThrownBy(Khlong.builder().config(parquet)::start)
                .withMessageContainingAll("khlong.yaml, line 6", "Parquet and ORC are not part of the embedded Khlong");
        assertThatIllegalStateException()
                .isThrownBy(Khlong.builder().setting("smtp", "smtp://127.0.0.1:1")::start)
                .withMessageContaining("angus-mail");
        assertThatIllegalArgumentException().isThrownBy(() -> Khlong.builder().setting("store", "rocksdb"));
    }

    @Test
    void misuseIsRefusedWithItsCause() {
        assertThatIllegalStateException()
                .isThrownBy(Khlong.builder().setting("prot", "1")::start)
                .withMessageContaining("--prot");
        assertThatIllegalArgumentException().isThrownBy(() -> Fault.throttle().probability(2));
        Khlong khlong = Khlong.start();
        try (khlong) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> khlong.inject(Fault.throttle().operation("SendMesage")))
                    .withMessageContaining("'SendMessage'");
            assertThatIllegalArgumentException().isThrownBy(() -> khlong.advanceClock(Duration.ofSeconds(-1)));
            assertThatIllegalArgumentException().isThrownBy(() -> khlong.bucket(".."));
            assertThat(json(khlong, "Kinesis_20131202.ListStreams", "{}")).contains("StreamNames");
        }
        khlong.close();
        assertThatIllegalStateException().isThrownBy(khlong::reset).withMessageContaining("closed");
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }
}
