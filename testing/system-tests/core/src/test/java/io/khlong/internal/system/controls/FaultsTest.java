package io.khlong.internal.system.controls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.Folders;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.firehose.model.PutRecordBatchResponse;
import software.amazon.awssdk.services.firehose.model.ServiceUnavailableException;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.LimitExceededException;
import software.amazon.awssdk.services.kinesis.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResponse;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.InternalErrorException;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;
import software.amazon.awssdk.services.sns.model.PublishBatchResponse;
import software.amazon.awssdk.services.sns.model.PublishBatchResultEntry;
import software.amazon.awssdk.services.sns.model.ThrottledException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.OverLimitException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResultEntry;

/** Fault rules, as each service's SDK meets them. */
class FaultsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> options.store(ServerOptions.StoreKind.MEMORY));

    private static final List<String> TEN =
            IntStream.range(0, 10).mapToObj(String::valueOf).toList();

    private static SqsClient sqs;
    private static SnsClient sns;
    private static KinesisClient kinesis;
    private static FirehoseClient firehose;

    @BeforeAll
    static void connect() {
        sqs = SERVER.client(SqsClient.builder());
        sns = SERVER.client(SnsClient.builder());
        kinesis = SERVER.client(KinesisClient.builder());
        firehose = SERVER.client(FirehoseClient.builder());
    }

    @BeforeEach
    void reset() {
        assertThat(RawHttp.post(SERVER.endpoint() + "/_khlong/reset", "").statusCode())
                .isEqualTo(200);
        sqs.createQueue(queue -> queue.queueName("q"));
    }

    @Test
    void eachServiceThrottlesWithItsOwnError() {
        add("{'effect': 'throttle'}");

        assertThatThrownBy(() -> send("q", "m"))
                .isInstanceOfSatisfying(
                        AwsServiceException.class,
                        e -> assertThat(e.isThrottlingException()).isTrue());
        assertThatThrownBy(sns::listTopics).isInstanceOf(ThrottledException.class);
        assertThatThrownBy(kinesis::listStreams).isInstanceOf(LimitExceededException.class);
        assertThatThrownBy(() -> kinesis.putRecord(
                        put -> put.streamName("s").partitionKey("k").data(bytes("m"))))
                .isInstanceOf(ProvisionedThroughputExceededException.class);
        assertThatThrownBy(() -> firehose.putRecord(
                        put -> put.deliveryStreamName("f").record(record -> record.data(bytes("m")))))
                .isInstanceOf(ServiceUnavailableException.class);
    }

    @Test
    void aRuleStrikesOnlyItsOwnCallsAndOnlySoOften() {
        sqs.createQueue(queue -> queue.queueName("orders-1"));
        add(
                "{'effect': 'error', 'service': 'sqs', 'operation': 'SendMessage', 'resource': 'arn:*:orders-*', 'count': 2, 'code': 'OverLimit', 'status': 403}");
        add("{'effect': 'error', 'service': 'sns'}");

        send("q", "spared");
        assertThat(drain("orders-1", 10)).isEmpty();
        assertThatThrownBy(() -> send("orders-1", "first")).isInstanceOf(OverLimitException.class);
        assertThatThrownBy(() -> send("orders-1", "second")).isInstanceOf(OverLimitException.class);
        send("orders-1", "third");

        assertThat(drain("orders-1", 10)).extracting(Message::body).containsExactly("third");
        assertThatThrownBy(sns::listTopics).isInstanceOf(InternalErrorException.class);
        assertThat(RawHttp.get(SERVER.endpoint() + "/_khlong/faults").body())
                .contains("\"strikes\":2", "\"strikes\":1");
    }

    @Test
    void aDelayedCallTakesEffectWhileItsReplyIsHeld() {
        add("{'effect': 'delay', 'operation': 'SendMessage', 'delayMillis': 900000}");

        CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> send("q", "slow"));

        assertThat(sqs.receiveMessage(receive -> receive.queueUrl("q").waitTimeSeconds(20))
                        .messages())
                .hasSize(1);
        assertThat(sent).isNotDone();
        SERVER.advance(Duration.ZERO);
        reset();
        sent.join();
        add("{'effect': 'delay', 'delayMillis': 1}");
        assertThat(sqs.listQueues().queueUrls()).hasSize(1);
    }

    @Test
    void failedSqsEntriesAreNotApplied() {
        add("{'effect': 'partial-failure', 'probability': 0.5, 'seed': 3, 'operation': 'SendMessageBatch'}");
        SendMessageBatchResponse sent = sqs.sendMessageBatch(batch -> batch.queueUrl("q")
                .entries(TEN.stream()
                        .map(id -> SendMessageBatchRequestEntry.builder()
                                .id(id)
                                .messageBody(id)
                                .build())
                        .toList()));
        List<Message> held = sqs.receiveMessage(receive -> receive.queueUrl("q").maxNumberOfMessages(10))
                .messages();

        assertThat(sent.failed()).hasSize(10 - held.size()).isNotEmpty().noneMatch(BatchResultErrorEntry::senderFault);
        assertThat(held)
                .extracting(Message::body)
                .isEqualTo(sent.successful().stream()
                        .map(SendMessageBatchResultEntry::id)
                        .toList());

        add("{'effect': 'partial-failure', 'operation': 'ChangeMessageVisibilityBatch'}");
        add("{'effect': 'partial-failure', 'count': 1, 'operation': 'DeleteMessageBatch'}");
        assertThat(sqs.changeMessageVisibilityBatch(batch -> batch.queueUrl("q")
                                .entries(held.stream()
                                        .map(each -> ChangeMessageVisibilityBatchRequestEntry.builder()
                                                .id(each.body())
                                                .receiptHandle(each.receiptHandle())
                                                .visibilityTimeout(0)
                                                .build())
                                        .toList()))
                        .failed())
                .hasSameSizeAs(held);
        assertThat(drain("q", 10)).isEmpty();
        sqs.deleteMessageBatch(batch -> batch.queueUrl("q")
                .entries(held.stream()
                        .map(each -> DeleteMessageBatchRequestEntry.builder()
                                .id(each.body())
                                .receiptHandle(each.receiptHandle())
                                .build())
                        .toList()));
        SERVER.advance(Duration.ofSeconds(30));
        assertThat(drain("q", 10))
                .extracting(Message::body)
                .containsExactly(held.get(0).body());
    }

    @Test
    void failedSnsEntriesAreNotPublished() {
        String topic = sns.createTopic(create -> create.name("t")).topicArn();
        sns.subscribe(subscribe -> subscribe
                .topicArn(topic)
                .protocol("sqs")
                .endpoint(RawAws.arn("sqs", "q"))
                .attributes(Map.of("RawMessageDelivery", "true")));
        add("{'effect': 'partial-failure', 'resource': 't', 'count': 3}");

        PublishBatchResponse published = sns.publishBatch(batch -> batch.topicArn(topic)
                .publishBatchRequestEntries(TEN.stream()
                        .map(id -> PublishBatchRequestEntry.builder()
                                .id(id)
                                .message(id)
                                .build())
                        .toList()));

        assertThat(published.failed()).hasSize(3);
        assertThat(published.successful())
                .extracting(PublishBatchResultEntry::id)
                .isEqualTo(TEN.subList(3, 10));
        assertThat(drain("q", 10)).extracting(Message::body).isEqualTo(TEN.subList(3, 10));
    }

    @Test
    void failedKinesisAndFirehoseRecordsKeepTheirPlacesAndAreNotStored() throws IOException {
        kinesis.createStream(create -> create.streamName("s").shardCount(1));
        firehose.createDeliveryStream(create -> create.deliveryStreamName("f")
                .extendedS3DestinationConfiguration(
                        s3 -> s3.bucketARN("arn:aws:s3:::partial").roleARN("arn:aws:iam::000000000000:role/any")));
        add("{'effect': 'partial-failure', 'probability': 0.5, 'seed': 1}");

        PutRecordsResponse put = kinesis.putRecords(batch -> batch.streamName("s")
                .records(TEN.stream()
                        .map(id -> PutRecordsRequestEntry.builder()
                                .partitionKey("k")
                                .data(bytes(id))
                                .build())
                        .toList()));
        PutRecordBatchResponse batched = firehose.putRecordBatch(batch -> batch.deliveryStreamName("f")
                .records(TEN.stream()
                        .map(id -> software.amazon.awssdk.services.firehose.model.Record.builder()
                                .data(bytes(id))
                                .build())
                        .toList()));
        assertThat(RawHttp.post(SERVER.endpoint() + "/_khlong/firehose/flush", "")
                        .statusCode())
                .isEqualTo(200);

        List<String> inStream = TEN.stream()
                .filter(id -> put.records().get(Integer.parseInt(id)).errorCode() == null)
                .toList();
        String iterator = kinesis.getShardIterator(open ->
                        open.streamName("s").shardId("shardId-000000000000").shardIteratorType("TRIM_HORIZON"))
                .shardIterator();
        assertThat(put.failedRecordCount()).isBetween(1, 9).isEqualTo(10 - inStream.size());
        assertThat(kinesis.getRecords(get -> get.shardIterator(iterator)).records())
                .extracting(record -> record.data().asUtf8String())
                .isEqualTo(inStream);
        List<String> inBucket = TEN.stream()
                .filter(id ->
                        batched.requestResponses().get(Integer.parseInt(id)).errorCode() == null)
                .toList();
        assertThat(batched.failedPutCount()).isBetween(1, 9).isEqualTo(10 - inBucket.size());
        assertThat(Folders.textsUnder(SERVER.bucket("partial"))).containsExactly(String.join("", inBucket));
    }

    @Test
    void aDuplicateHasTheSameIdAndComesOnceEvenAfterTheDelete() {
        add("{'effect': 'duplicate'}");
        TEN.forEach(body -> send("q", body));

        Map<String, Long> deliveries =
                drain("q", 3).stream().collect(Collectors.groupingBy(Message::messageId, Collectors.counting()));

        assertThat(deliveries.values()).hasSize(10).containsOnly(2L);
    }

    @Test
    void theSameSeedGivesTheSameDisorderAndLosesNothing() {
        List<List<String>> runs = Stream.of(7, 7, 8)
                .map(seed -> {
                    reset();
                    add("{'effect': 'reorder', 'seed': " + seed + "}");
                    add("{'effect': 'duplicate', 'probability': 0.3, 'seed': " + seed + "}");
                    TEN.forEach(body -> send("q", body));
                    return drain("q", 1).stream().map(Message::body).toList();
                })
                .toList();

        assertThat(runs.get(0)).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2));
        assertThat(runs)
                .allSatisfy(run -> assertThat(run.stream().distinct().toList())
                        .hasSameElementsAs(TEN)
                        .isNotEqualTo(TEN));
    }

    @Test
    void aFifoQueueIsLeftAlone() {
        sqs.createQueue(queue -> queue.queueName("q.fifo").attributesWithStrings(Map.of("FifoQueue", "true")));
        add("{'effect': 'reorder'}");
        add("{'effect': 'duplicate'}");
        TEN.forEach(body -> sqs.sendMessage(send ->
                send.queueUrl("q.fifo").messageBody(body).messageGroupId("g").messageDeduplicationId(body)));

        assertThat(drain("q.fifo", 4)).extracting(Message::body).isEqualTo(TEN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            not json                                                 | Give a JSON object
            {}                                                       | effect must be one of
            {'effect': 'throtle'}                                    | the nearest is 'throttle'
            {'effect': 'error', 'servce': 'sqs'}                     | the nearest is 'service'
            {'effect': 'error', 'service': 'sqs', 'operation': 'Publish'} | Unknown operation 'Publish'
            {'effect': 'error', 'count': 1.5}                        | count must be a whole number
            {'effect': 'error', 'probability': 'NaN'}                | probability must be above 0
            {'effect': 'error', 'code': 'a b'}                       | code must be a name
            {'effect': 'delay'}                                      | delayMillis
            {'effect': 'duplicate', 'service': 'sns'}                | only for SQS's ReceiveMessage
            {'effect': 'partial-failure', 'operation': 'SendMessage'} | only for ChangeMessageVisibilityBatch
            """)
    void aRuleThatCouldNotWorkIsRefused(String rule, String message) {
        HttpResponse<String> reply = post(rule);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains(message);
    }

    private static void add(String rule) {
        HttpResponse<String> reply = post(rule);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    private static HttpResponse<String> post(String rule) {
        return RawHttp.post(SERVER.endpoint() + "/_khlong/faults", rule.replace('\'', '"'));
    }

    private static void send(String queue, String body) {
        sqs.sendMessage(send -> send.queueUrl(queue).messageBody(body));
    }

    private static List<Message> drain(String queue, int atOnce) {
        List<Message> all = new ArrayList<>();
        List<Message> next;
        do {
            next = sqs.receiveMessage(receive -> receive.queueUrl(queue).maxNumberOfMessages(atOnce))
                    .messages();
            next.forEach(
                    each -> sqs.deleteMessage(delete -> delete.queueUrl(queue).receiptHandle(each.receiptHandle())));
        } while (all.addAll(next));
        return all;
    }

    private static SdkBytes bytes(String text) {
        return SdkBytes.fromUtf8String(text);
    }
}
