package io.khlong.internal.system.kinesis;

import static io.khlong.internal.system.kinesis.TestStreamQueue.bodies;
import static io.khlong.internal.system.kinesis.TestStreamQueue.deadAfter;
import static io.khlong.internal.system.kinesis.TestStreamQueue.onDemandStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.AcknowledgeDeadLetterQueueRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.QueueRecord;
import software.amazon.awssdk.services.kinesis.model.QueueStartingPosition;
import software.amazon.awssdk.services.kinesis.model.QueueStartingPositionType;
import software.amazon.awssdk.services.kinesis.model.ResourceNotFoundException;
import software.amazon.awssdk.services.kinesis.model.RestoreDeadLetterQueueRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.TargetType;
import software.amazon.awssdk.services.kinesis.model.ThrottlingException;
import software.amazon.awssdk.services.kinesis.model.UpdateDeadLetterQueueRecordsVisibilityRequestEntry;

class QueueRecordsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final KinesisClient kinesis = SERVER.client(KinesisClient.builder());
    private final TestStream stream = onDemandStream(kinesis);

    @Test
    void aRecordIsHiddenUntilItsTimeoutEndsAndGoneOnceAcknowledged() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        TestStreamQueue other = TestStreamQueue.on(stream);
        stream.put("key", "a");
        QueueRecord first = queue.receive().get(0);
        assertThat(first.partitionKey()).isEqualTo("key");
        assertThat(first.receiveCount()).isEqualTo(1);

        SERVER.advance(Duration.ofSeconds(30).minusMillis(1));
        assertThat(metricsOf(queue)).containsEntry("in_flight_records", 1L).doesNotContainKey("visible_records");
        SERVER.advance(Duration.ofMillis(1));
        QueueRecord second = queue.receive().get(0);
        assertThat(second)
                .isEqualTo(first.toBuilder()
                        .receiveCount(2)
                        .receiptHandle(second.receiptHandle())
                        .build());

        assertThat(queue.acknowledge(List.of(first)).successful()).hasSize(1);
        assertThat(queue.hide(first, 0).successful()).hasSize(1);
        assertThat(metricsOf(queue)).containsEntry("in_flight_records", 1L);
        queue.acknowledge(List.of(second, second));
        SERVER.advance(Duration.ofMinutes(1));
        assertThat(queue.receive()).isEmpty();
        assertThat(metricsOf(queue))
                .isEqualTo(Map.of(
                        "received_records_total", 2L, "acknowledged_records_total", 1L, "empty_receives_total", 1L));
        assertThat(other.receive()).extracting(QueueRecord::recordId).containsExactly(first.recordId());
        assertThat(stream.readAll()).hasSize(1);
    }

    @Test
    void visibilityCanBeChangedUpToTwelveHoursFromTheReceive() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        stream.put("key", "a");
        QueueRecord record = queue.receive(1, 3_600).get(0);
        SERVER.advance(Duration.ofSeconds(100));

        assertThat(queue.hide(record, 43_101).failed()).singleElement().satisfies(entry -> {
            assertThat(entry.errorCode()).isEqualTo("InvalidArgumentException");
            assertThat(entry.receiptHandle()).isEqualTo(record.receiptHandle());
        });
        assertThat(queue.hide(record, 43_100).failed()).isEmpty();
        SERVER.advance(Duration.ofHours(2));
        assertThat(metricsOf(queue)).containsEntry("in_flight_records", 1L);
        queue.hide(record, 0);
        assertThat(bodies(queue.receive())).containsExactly("a");
    }

    @Test
    void aBadHandleFailsOnlyItsOwnEntry() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        TestStreamQueue other = TestStreamQueue.on(stream);
        stream.put("key", "a");
        String own = queue.receive().get(0).receiptHandle();

        var reply = queue.acknowledge("nonsense", other.receive().get(0).receiptHandle(), own);
        assertThat(reply.successful())
                .extracting(entry -> entry.receiptHandle())
                .containsExactly(own);
        assertThat(reply.failed())
                .extracting(entry -> entry.errorMessage())
                .containsExactly("The ReceiptHandle is not valid.", "The ReceiptHandle is from another queue.");
    }

    @Test
    void aUsedUpRecordBecomesADeadLetterThatCanBeRestoredOrAcknowledged() {
        TestStreamQueue queue = TestStreamQueue.on(stream, null, deadAfter(2));
        stream.put("key", "a");
        stream.put("key", "b");
        QueueRecord first = queue.receive(10, 0).get(0);
        assertThat(queue.receive(10, 0)).hasSize(2);
        stream.put("key", "c");
        SERVER.advance(Duration.ofSeconds(1));
        List<QueueRecord> fresh = queue.receive();
        assertThat(bodies(fresh)).containsExactly("c");
        queue.acknowledge(fresh);

        QueueRecord hidden = queue.receiveDeadLetters().get(0);
        assertThat(hidden)
                .isEqualTo(first.toBuilder()
                        .receiveCount(3)
                        .receiptHandle(hidden.receiptHandle())
                        .build());
        assertThat(queue.acknowledge(List.of(hidden)).failed()).hasSize(1);
        kinesis.updateDeadLetterQueueRecordsVisibility(request -> request.queueARN(queue.arn())
                .entries(UpdateDeadLetterQueueRecordsVisibilityRequestEntry.builder()
                        .receiptHandle(hidden.receiptHandle())
                        .visibilityTimeoutSeconds(0)
                        .build()));
        assertThat(metricsOf(queue))
                .containsEntry("visible_dead_letters", 1L)
                .containsEntry("in_flight_dead_letters", 1L);
        SERVER.advance(Duration.ofSeconds(30));
        List<QueueRecord> dead = queue.receiveDeadLetters();
        kinesis.restoreDeadLetterQueueRecords(request -> request.queueARN(queue.arn())
                .entries(RestoreDeadLetterQueueRecordsRequestEntry.builder()
                        .receiptHandle(dead.get(0).receiptHandle())
                        .build()));
        kinesis.acknowledgeDeadLetterQueueRecords(request -> request.queueARN(queue.arn())
                .entries(AcknowledgeDeadLetterQueueRecordsRequestEntry.builder()
                        .receiptHandle(dead.get(1).receiptHandle())
                        .build()));

        QueueRecord restored = queue.receive().get(0);
        assertThat(restored)
                .isEqualTo(first.toBuilder()
                        .receiptHandle(restored.receiptHandle())
                        .build());
        assertThat(metricsOf(queue))
                .containsEntry("dead_lettered_records_total", 2L)
                .containsEntry("restored_dead_letters_total", 1L)
                .containsEntry("acknowledged_dead_letters_total", 1L)
                .doesNotContainKeys("visible_dead_letters", "in_flight_dead_letters");
    }

    @Test
    void aRecordThatKeepsReturningDoesNotHoldUpTheOthers() {
        TestStreamQueue queue = TestStreamQueue.on(
                stream,
                null,
                attributes -> attributes.deadLetterConfiguration(dead -> dead.targetType(TargetType.NONE)));
        stream.put("key", "poison");
        for (int count = 1; count <= 8; count++) {
            assertThat(queue.receive(1, 0).get(0).receiveCount()).isEqualTo(count);
        }
        stream.put("key", "good");
        assertThat(List.of(queue.receive(1, 0).get(0), queue.receive(1, 0).get(0)))
                .extracting(record -> record.data().asUtf8String())
                .containsExactlyInAnyOrder("poison", "good");

        kinesis.updateQueue(request -> request.queueARN(queue.arn()).queueAttributes(deadAfter(6)));
        assertThat(bodies(queue.receive())).containsExactly("good");
        assertThat(bodies(queue.receiveDeadLetters())).containsExactly("poison");
    }

    @Test
    void eachStartingPositionDeliversFromItsOwnPoint() {
        stream.put("key", "expired");
        SERVER.advance(Duration.ofHours(24).plusMillis(1));
        stream.put("key", "old");
        SERVER.advance(Duration.ofSeconds(1));
        stream.put("key", "recent");
        Instant recent = stream.readAll().get(1).approximateArrivalTimestamp();
        TestStreamQueue oldest = startingAt(QueueStartingPositionType.TRIM_HORIZON, null);
        TestStreamQueue timed = startingAt(QueueStartingPositionType.AT_TIMESTAMP, recent);
        TestStreamQueue early = startingAt(QueueStartingPositionType.AT_TIMESTAMP, Instant.EPOCH);
        TestStreamQueue future = startingAt(QueueStartingPositionType.AT_TIMESTAMP, recent.plusSeconds(5));
        TestStreamQueue latest = TestStreamQueue.on(stream);
        stream.put("key", "new");
        SERVER.advance(Duration.ofSeconds(5));
        stream.put("key", "newest");

        assertThat(bodies(oldest.receive())).containsExactly("old", "recent", "new", "newest");
        assertThat(bodies(early.receive())).containsExactly("old", "recent", "new", "newest");
        assertThat(bodies(timed.receive())).containsExactly("recent", "new", "newest");
        assertThat(bodies(latest.receive())).containsExactly("new", "newest");
        assertThat(bodies(future.receive())).containsExactly("newest");
        assertThat(metricsOf(oldest)).doesNotContainKey("expired_records_total");
        assertThat(early.describe()
                        .streamConfigurationList()
                        .get(0)
                        .startingPosition()
                        .timestamp())
                .isEqualTo(recent.minus(Duration.ofHours(24)));
    }

    @Test
    void whatExpiresIsCountedWhereverItWas() {
        TestStreamQueue queue = TestStreamQueue.on(stream, null, deadAfter(1));
        Stream.of("dead", "in flight", "unread").forEach(body -> stream.put("key", body));
        queue.receive(1, 0);
        SERVER.advance(Duration.ofHours(13));
        queue.receive(1, 43_200);
        kinesis.updateStreamWarmThroughput(
                request -> request.streamARN(stream.arn()).warmThroughputMiBps(7));
        queue.hide(queue.receive(1, 43_200).get(0), 0);
        SERVER.advance(Duration.ofHours(11));
        assertThat(metricsOf(queue)).doesNotContainKey("expired_records_total");
        stream.put("key", "never read");

        SERVER.advance(Duration.ofMillis(1));
        assertThat(metricsOf(queue)).containsEntry("expired_records_total", 3L).containsEntry("visible_records", 1L);
        SERVER.advance(Duration.ofHours(25));
        assertThat(metricsOf(queue))
                .containsEntry("expired_records_total", 4L)
                .doesNotContainKeys("visible_records", "in_flight_records", "visible_dead_letters");
    }

    @Test
    void aLongPollEndsWithAPutOrWithItsQueue() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        Supplier<CompletableFuture<List<QueueRecord>>> poll =
                () -> CompletableFuture.supplyAsync(() -> kinesis.receiveQueueRecords(
                                request -> request.queueARN(queue.arn()).waitTimeSeconds(20))
                        .queueRecords());
        var waiting = poll.get();
        assertThat(Await.holdsWithin(Duration.ofMillis(200), waiting::isDone)).isFalse();
        stream.put("key", "a");
        assertThat(waiting)
                .succeedsWithin(Duration.ofSeconds(10))
                .extracting(List::size)
                .isEqualTo(1);

        waiting = poll.get();
        assertThat(Await.holdsWithin(Duration.ofMillis(200), waiting::isDone)).isFalse();
        queue.delete();
        assertThat(waiting)
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withCauseInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void faultRulesStrikeAQueueByItsName() {
        TestStreamQueue queue = TestStreamQueue.on(stream);
        stream.put("key", "a");
        addFault("throttle", queue);
        assertThatThrownBy(queue::receive).isInstanceOf(ThrottlingException.class);

        addFault("duplicate", queue);
        List<QueueRecord> first = queue.receive();
        addFault("partial-failure", queue);
        assertThat(queue.acknowledge(first).failed())
                .extracting(entry -> entry.errorCode())
                .containsExactly("InternalFailureException");
        assertThat(metricsOf(queue)).containsEntry("in_flight_records", 1L);
        queue.acknowledge(first);
        assertThat(queue.receive())
                .extracting(QueueRecord::recordId)
                .containsExactly(first.get(0).recordId());

        List<String> sent = IntStream.range(0, 10).mapToObj(String::valueOf).toList();
        sent.forEach(body -> stream.put("key", body));
        addFault("reorder", queue);
        assertThat(bodies(queue.receive()))
                .containsExactlyInAnyOrderElementsOf(sent)
                .isNotEqualTo(sent);
    }

    private static void addFault(String effect, TestStreamQueue queue) {
        String rule =
                "{\"effect\": \"%s\", \"resource\": \"%s\", \"count\": 1, \"seed\": 1}".formatted(effect, queue.name());
        assertThat(RawHttp.post(SERVER.endpoint() + "/_khlong/faults", rule).statusCode())
                .isLessThan(300);
    }

    private TestStreamQueue startingAt(QueueStartingPositionType type, Instant time) {
        return TestStreamQueue.on(
                stream,
                QueueStartingPosition.builder().type(type).timestamp(time).build(),
                attributes -> {});
    }

    private static Map<String, Long> metricsOf(TestStreamQueue queue) {
        return queue.metrics(SERVER.endpoint());
    }
}
