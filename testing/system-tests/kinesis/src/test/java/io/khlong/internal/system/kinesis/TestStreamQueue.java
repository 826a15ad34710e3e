package io.khlong.internal.system.kinesis;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.AcknowledgeQueueRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.AcknowledgeQueueRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.QueueAttributes;
import software.amazon.awssdk.services.kinesis.model.QueueDescription;
import software.amazon.awssdk.services.kinesis.model.QueueRecord;
import software.amazon.awssdk.services.kinesis.model.QueueStartingPosition;
import software.amazon.awssdk.services.kinesis.model.QueueStreamConfiguration;
import software.amazon.awssdk.services.kinesis.model.TargetType;
import software.amazon.awssdk.services.kinesis.model.UpdateQueueRecordsVisibilityRequestEntry;
import software.amazon.awssdk.services.kinesis.model.UpdateQueueRecordsVisibilityResponse;

/** A queue that one test owns, and the calls that most tests make on it. */
record TestStreamQueue(KinesisClient kinesis, String name, String arn) {
    static TestStream onDemandStream(KinesisClient kinesis) {
        return TestStream.create(kinesis, request -> {});
    }

    static TestStreamQueue on(TestStream stream) {
        return on(stream, null, attributes -> {});
    }

    static TestStreamQueue on(
            TestStream stream, QueueStartingPosition start, Consumer<QueueAttributes.Builder> attributes) {
        return named(TestServer.uniqueName(), stream, start, attributes);
    }

    static TestStreamQueue named(
            String name, TestStream stream, QueueStartingPosition start, Consumer<QueueAttributes.Builder> attributes) {
        String streamArn = stream.arn();
        return new TestStreamQueue(
                stream.kinesis(),
                name,
                stream.kinesis()
                        .createQueue(request -> request.queueName(name)
                                .queueAttributes(attributes)
                                .streamConfigurationList(QueueStreamConfiguration.builder()
                                        .streamARN(streamArn)
                                        .startingPosition(start)
                                        .build()))
                        .queueDescription()
                        .queueARN());
    }

    static Consumer<QueueAttributes.Builder> deadAfter(int receives) {
        return attributes -> attributes.deadLetterConfiguration(
                dead -> dead.targetType(TargetType.BUILT_IN).maxReceiveCount(receives));
    }

    static List<String> bodies(List<QueueRecord> records) {
        return records.stream().map(record -> record.data().asUtf8String()).toList();
    }

    QueueDescription describe() {
        return kinesis.describeQueue(request -> request.queueARN(arn)).queueDescription();
    }

    List<QueueRecord> receive() {
        return receive(10, null);
    }

    List<QueueRecord> receive(int limit, Integer visibilitySeconds) {
        return kinesis.receiveQueueRecords(request -> request.queueARN(arn)
                        .limit(limit)
                        .waitTimeSeconds(1)
                        .visibilityTimeoutSeconds(visibilitySeconds))
                .queueRecords();
    }

    List<QueueRecord> receiveDeadLetters() {
        return kinesis.receiveDeadLetterQueueRecords(
                        request -> request.queueARN(arn).waitTimeSeconds(1))
                .queueRecords();
    }

    AcknowledgeQueueRecordsResponse acknowledge(List<QueueRecord> records) {
        return acknowledge(records.stream().map(QueueRecord::receiptHandle).toArray(String[]::new));
    }

    AcknowledgeQueueRecordsResponse acknowledge(String... handles) {
        return kinesis.acknowledgeQueueRecords(request -> request.queueARN(arn)
                .entries(Stream.of(handles)
                        .map(handle -> AcknowledgeQueueRecordsRequestEntry.builder()
                                .receiptHandle(handle)
                                .build())
                        .toList()));
    }

    UpdateQueueRecordsVisibilityResponse hide(QueueRecord record, int seconds) {
        return kinesis.updateQueueRecordsVisibility(request -> request.queueARN(arn)
                .entries(UpdateQueueRecordsVisibilityRequestEntry.builder()
                        .receiptHandle(record.receiptHandle())
                        .visibilityTimeoutSeconds(seconds)
                        .build()));
    }

    void delete() {
        kinesis.deleteQueue(request -> request.queueARN(arn));
    }

    /** Its metrics that are not zero, by the ends of their names. They show an empty queue without a receive's wait. */
    Map<String, Long> metrics(URI endpoint) {
        return RawHttp.get(endpoint + "/_khlong/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("khlong_kinesis_queue_")
                        && line.contains("queue=\"" + name + "\"")
                        && !line.endsWith(" 0.0"))
                .collect(Collectors.toMap(
                        line -> line.substring("khlong_kinesis_queue_".length(), line.indexOf('{')),
                        line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ')))));
    }
}
