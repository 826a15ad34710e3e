package io.khlong.internal.system.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.Consumer;
import software.amazon.awssdk.services.kinesis.model.EncryptionType;
import software.amazon.awssdk.services.kinesis.model.ListStreamConsumersResponse;
import software.amazon.awssdk.services.kinesis.model.ListStreamsResponse;
import software.amazon.awssdk.services.kinesis.model.ListTagsForStreamResponse;
import software.amazon.awssdk.services.kinesis.model.MetricsName;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.ResourceInUseException;
import software.amazon.awssdk.services.kinesis.model.ResourceNotFoundException;
import software.amazon.awssdk.services.kinesis.model.StreamDescriptionSummary;
import software.amazon.awssdk.services.kinesis.model.StreamMode;
import software.amazon.awssdk.services.kinesis.model.Tag;

class StreamManagementTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final KinesisClient kinesis = SERVER.client(KinesisClient.builder());
    private final TestStream stream = TestStream.create(kinesis, 1);
    private final String arn = stream.arn();

    @Test
    void eachAccountListsAndCountsItsOwnStreams() {
        KinesisClient other = SERVER.client(KinesisClient.builder(), "111111111111", "eu-west-2");
        other.createStream(request -> request.streamName("b").shardCount(3));
        other.createStream(request -> request.streamName("a"));

        ListStreamsResponse first = other.listStreams(request -> request.limit(1));
        ListStreamsResponse second = other.listStreams(request -> request.nextToken(first.nextToken()));
        assertThat(first.streamSummaries()).singleElement().satisfies(summary -> {
            assertThat(summary.streamARN()).isEqualTo("arn:aws:kinesis:eu-west-2:111111111111:stream/a");
            assertThat(summary.streamModeDetails().streamMode()).isEqualTo(StreamMode.ON_DEMAND);
        });
        assertThat(second.streamNames()).containsExactly("b");
        assertThat(second.hasMoreStreams()).isFalse();
        assertThat(other.describeLimits().openShardCount()).isEqualTo(7);
        assertThat(other.describeLimits().onDemandStreamCount()).isOne();
        assertThatThrownBy(() -> other.createStream(request -> request.streamName("a")))
                .isInstanceOf(ResourceInUseException.class);
        assertThatThrownBy(() -> new TestStream(kinesis, "a").summary())
                .hasMessageStartingWith("Stream a under account 000000000000 not found.");
    }

    @Test
    void settingsAreReadBackAfterARestart() {
        kinesis.increaseStreamRetentionPeriod(request -> request.streamARN(arn).retentionPeriodHours(24));
        kinesis.increaseStreamRetentionPeriod(request -> request.streamARN(arn).retentionPeriodHours(100));
        kinesis.decreaseStreamRetentionPeriod(request -> request.streamARN(arn).retentionPeriodHours(48));
        kinesis.enableEnhancedMonitoring(request -> request.streamARN(arn).shardLevelMetrics(MetricsName.ALL));
        kinesis.disableEnhancedMonitoring(
                request -> request.streamARN(arn).shardLevelMetrics(MetricsName.INCOMING_BYTES));
        kinesis.updateStreamMode(
                request -> request.streamARN(arn).streamModeDetails(mode -> mode.streamMode(StreamMode.ON_DEMAND)));
        kinesis.updateStreamWarmThroughput(request -> request.streamARN(arn).warmThroughputMiBps(10));
        kinesis.startStreamEncryption(request ->
                request.streamARN(arn).encryptionType(EncryptionType.KMS).keyId("alias/aws/kinesis"));
        SERVER.restart();

        StreamDescriptionSummary summary =
                new TestStream(SERVER.client(KinesisClient.builder()), stream.name()).summary();
        assertThat(summary.retentionPeriodHours()).isEqualTo(48);
        assertThat(summary.enhancedMonitoring().get(0).shardLevelMetrics())
                .hasSize(6)
                .doesNotContain(MetricsName.INCOMING_BYTES);
        assertThat(summary.streamModeDetails().streamMode()).isEqualTo(StreamMode.ON_DEMAND);
        assertThat(summary.warmThroughput().currentMiBps()).isEqualTo(10);
        assertThat(summary.openShardCount()).isEqualTo(10);
        assertThat(summary.keyId()).isEqualTo("alias/aws/kinesis");
    }

    @Test
    void aRecordKeepsTheEncryptionTypeThatItArrivedUnder() {
        kinesis.startStreamEncryption(request ->
                request.streamARN(arn).encryptionType(EncryptionType.KMS).keyId("key"));
        stream.put("key", "one");
        kinesis.stopStreamEncryption(request ->
                request.streamARN(arn).encryptionType(EncryptionType.KMS).keyId("key"));
        stream.put("key", "two");

        assertThat(stream.readAll()).extracting(Record::encryptionType).containsExactly(EncryptionType.KMS, null);
        assertThat(stream.summary().encryptionType()).isEqualTo(EncryptionType.NONE);
    }

    @Test
    void streamsAndConsumersHaveTagsAndPoliciesOfTheirOwn() {
        String consumer = stream.registerConsumer("reader");
        kinesis.addTagsToStream(request -> request.streamARN(arn).tags(Map.of("a", "1", "b", "2", "c", "3", "d", "4")));
        kinesis.removeTagsFromStream(request -> request.streamARN(arn).tagKeys("b"));
        kinesis.tagResource(request -> request.resourceARN(consumer).tags(Map.of("x", "1", "y", "2")));
        kinesis.untagResource(request -> request.resourceARN(consumer).tagKeys("x"));
        kinesis.putResourcePolicy(request -> request.resourceARN(consumer).policy("{\"Statement\": []}"));

        ListTagsForStreamResponse page = kinesis.listTagsForStream(
                request -> request.streamARN(arn).exclusiveStartTagKey("a").limit(1));
        assertThat(page.tags()).extracting(Tag::key).containsExactly("c");
        assertThat(page.hasMoreTags()).isTrue();
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(consumer))
                        .tags())
                .extracting(Tag::key)
                .containsExactly("y");
        assertThat(kinesis.getResourcePolicy(request -> request.resourceARN(consumer))
                        .policy())
                .isEqualTo("{\"Statement\": []}");
        assertThat(kinesis.getResourcePolicy(request -> request.resourceARN(arn))
                        .policy())
                .isEqualTo("{}");

        kinesis.deleteResourcePolicy(request -> request.resourceARN(consumer));
        assertThatThrownBy(() -> kinesis.deleteResourcePolicy(request -> request.resourceARN(consumer)))
                .isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void consumersAreListedAndGuardTheirStream() {
        String first = stream.registerConsumer("a");
        stream.registerConsumer("b");
        assertThatThrownBy(() -> stream.registerConsumer("a")).isInstanceOf(ResourceInUseException.class);
        assertThatThrownBy(() -> kinesis.deleteStream(request -> request.streamARN(arn)))
                .isInstanceOf(ResourceInUseException.class);

        ListStreamConsumersResponse page =
                kinesis.listStreamConsumers(request -> request.streamARN(arn).maxResults(1));
        assertThat(page.consumers()).extracting(Consumer::consumerARN).containsExactly(first);
        assertThat(kinesis.listStreamConsumers(request -> request.streamARN(arn).nextToken(page.nextToken()))
                        .consumers())
                .extracting(Consumer::consumerName)
                .containsExactly("b");

        kinesis.deregisterStreamConsumer(request -> request.streamARN(arn).consumerName("a"));
        SERVER.advance(Duration.ofSeconds(1));
        stream.registerConsumer("a");
        assertThatThrownBy(() -> kinesis.describeStreamConsumer(request -> request.consumerARN(first)))
                .isInstanceOf(ResourceNotFoundException.class);

        kinesis.deleteStream(request -> request.streamARN(arn).enforceConsumerDeletion(true));
        assertThatThrownBy(stream::summary).isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void aBillingCommitmentLastsAtLeastADay() {
        Function<String, String> set = status -> kinesis.updateAccountSettings(
                        request -> request.minimumThroughputBillingCommitment(commitment -> commitment.status(status)))
                .minimumThroughputBillingCommitment()
                .statusAsString();

        assertThat(set.apply("ENABLED")).isEqualTo("ENABLED");
        assertThat(set.apply("DISABLED")).isEqualTo("ENABLED_UNTIL_EARLIEST_ALLOWED_END");
        SERVER.advance(Duration.ofDays(1));
        assertThat(kinesis.describeAccountSettings(request -> {})
                        .minimumThroughputBillingCommitment()
                        .statusAsString())
                .isEqualTo("DISABLED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CreateStream | {} | ValidationException | 1 validation error detected: Value null at 'streamName' failed to satisfy constraint: Member must not be null
            CreateStream | {"StreamName":"a b","ShardCount":0} | ValidationException | 2 validation errors detected
            CreateStream | {"StreamName":"s","ShardCount":10001} | LimitExceededException | at most 10000 open shards
            CreateStream | {"StreamName":"s","ShardCount":"one"} | SerializationException | shardCount
            CreateStream | {"StreamName":"s","StreamModeDetails":{"StreamMode":"PROVISIONED"}} | InvalidArgumentException | ShardCount is required
            CreateStream | {"StreamName":"s","MaxRecordSizeInKiB":10241} | ValidationException | less than or equal to 10240
            DescribeStream | {} | InvalidArgumentException | StreamName or StreamARN
            DescribeStream | {"StreamName":"other","StreamARN":"$ARN"} | InvalidArgumentException | does not match
            DescribeStream | {"StreamARN":"$ARN","StreamId":"aaaaaaaaaaaaaaaaaaaa-aaa"} | InvalidArgumentException | StreamId is not supported
            PutRecords | {"StreamARN":"$ARN","Records":[]} | ValidationException | greater than or equal to 1
            PutRecords | {"StreamARN":"$ARN","Records":[null]} | ValidationException | records.1.member
            PutRecord | {"StreamARN":"$ARN","Data":"","PartitionKey":"k","ExplicitHashKey":"-1"} | ValidationException | explicitHashKey
            IncreaseStreamRetentionPeriod | {"StreamARN":"$ARN","RetentionPeriodHours":8761} | InvalidArgumentException | Maximum allowed
            DecreaseStreamRetentionPeriod | {"StreamARN":"$ARN","RetentionPeriodHours":25} | InvalidArgumentException | can not be longer
            UpdateStreamWarmThroughput | {"StreamARN":"$ARN","WarmThroughputMiBps":5} | ValidationException | ON_DEMAND
            PutResourcePolicy | {"ResourceARN":"$ARN","Policy":"nonsense"} | InvalidArgumentException | JSON object
            TagResource | {"ResourceARN":"$ARN/consumer/c:99999999999999999999","Tags":{"a":"b"}} | InvalidArgumentException | is not valid
            CreateChannel | {"ChannelName":"c"} | UnsupportedOperationException | CreateChannel is not supported
            ReceiveQueueRecords | {} | ValidationException | queueARN
            ReceiveQueueRecords | {"QueueARN":"arn:aws:kinesis:us-east-1:000000000000:queue/none"} | ResourceNotFoundException | Queue none
            ReceiveQueueRecords | {"QueueARN":"arn:aws:kinesis:us-east-1:000000000000:queue/q","WaitTimeSeconds":0} | ValidationException | waitTimeSeconds
            AcknowledgeQueueRecords | {"QueueARN":"arn:aws:kinesis:us-east-1:000000000000:queue/q","Entries":[]} | ValidationException | entries
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[{"StreamARN":"$ARN"}]} | ValidationException | ON_DEMAND
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[]} | ValidationException | streamConfigurationList
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[{"StreamARN":"$ARN-none"}]} | ResourceNotFoundException | not found
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[{"StreamARN":"arn:aws:kinesis:eu-west-1:000000000000:stream/s"}]} | ValidationException | account and region
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[{"StreamARN":"$ARN","StartingPosition":{"Type":"AT_TIMESTAMP"}}]} | ValidationException | needs a Timestamp
            CreateQueue | {"QueueName":"q","StreamConfigurationList":[{"StreamARN":"$ARN"}],"QueueAttributes":{"DeadLetterConfiguration":{"TargetType":"BUILT_IN"}}} | ValidationException | needs a MaxReceiveCount
            ListQueues | {"NextToken":"nonsense"} | InvalidArgumentException | Invalid NextToken
            """)
    void badInputGetsAnErrorThatNamesItsCause(String operation, String body, String code, String cause) {
        HttpResponse<String> response = RawHttp.post(
                SERVER.endpoint().toString(),
                body.replace("$ARN", arn),
                "X-Amz-Target",
                "Kinesis_20131202." + operation,
                "Content-Type",
                "application/x-amz-json-1.1");

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("\"__type\":\"" + code + "\"", cause);
    }

    @Test
    void aTagHasOnlyTheCharactersThatAwsTakes() {
        TestStream tagged = TestStream.create(kinesis, 1);
        kinesis.addTagsToStream(request -> request.streamName(tagged.name()).tags(Map.of("คลัง a:b", "_./=+-%@")));

        assertThatThrownBy(() -> kinesis.addTagsToStream(
                        request -> request.streamName(tagged.name()).tags(Map.of("a", "b#c"))))
                .hasMessageContaining("invalid characters");
        assertThatThrownBy(() -> TestStream.create(kinesis, request -> request.tags(Map.of("a,b", "c"))))
                .hasMessageContaining("invalid characters");
    }
}
