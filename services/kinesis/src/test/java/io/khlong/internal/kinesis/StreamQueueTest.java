package io.khlong.internal.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.kinesis.queue.LeasedRecord;
import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.QueueRecordCommands;
import io.khlong.internal.kinesis.stream.Resharding;
import io.khlong.internal.kinesis.stream.StartAt;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kinesis.stream.StreamQueueDefinition;
import io.khlong.internal.kinesis.stream.StreamSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamQueueTest {
    private final StreamFixture stream = new StreamFixture(1, Simulation.NO_CACHE, false);

    StreamQueueTest() {
        stream.simulation.restartWithHeap(Simulation.LARGE_HEAP);
        stream.create(StreamSettings.DEFAULTS.withCapacity(true, 0), 4);
    }

    @Test
    void everyRecordIsDeliveredOnceAcrossReshardsAndCrashes() {
        List<String> sent = new ArrayList<>(putMany("before", 300));
        stream.call(new Resharding.SetCapacity(null, 70));
        String queue = create(StartAt.Type.TRIM_HORIZON, 6);
        List<String> received = new ArrayList<>();
        for (int round = 1; round <= 5; round++) {
            stream.simulation.crashAndRestart();
            sent.addAll(putMany("round " + round, 200));
            stream.call(new Resharding.SetCapacity(null, 70 + round));
            for (int i = 0; i < 10; i++) {
                received.addAll(consume(queue));
            }
        }
        assertThat(totals().records().visible()).isEqualTo(sent.size() - received.size());
        while (totals().records().visible() > 0) {
            received.addAll(consume(queue));
        }
        assertThat(received).containsExactlyInAnyOrderElementsOf(sent);

        stream.call(new StreamQueueCommands.Delete(queue));
        stream.call(new StreamCommands.Destroy(false));
        assertThat(stream.simulation.store().resourceRows()).isZero();
    }

    @Test
    void aReceiveGetsPastThousandsOfUsedUpRecords() {
        String queue = create(StartAt.Type.LATEST, 1);
        putMany("used up", 2_000);
        assertThat(stream.call(receive(queue, 2_000, Long.MAX_VALUE))).hasSize(2_000);
        stream.elapse(Duration.ofSeconds(30));

        assertThat(stream.call(receive(queue, 10, Long.MAX_VALUE))).isEmpty();
        assertThat(totals().deadLetters().visible()).isEqualTo(2_000);
    }

    @Test
    void aReplyKeepsToItsBytesButAlwaysHasOneRecord() {
        String queue = create(StartAt.Type.LATEST, 6);
        Stream.of("a", "b", "c", "d").forEach(key -> stream.put(key, "x".repeat(1_000)));
        assertThat(stream.call(receive(queue, 10, 10))).hasSize(1);
        assertThat(stream.call(receive(queue, 10, 2_500))).hasSize(2);
        stream.elapse(Duration.ofSeconds(30));
        assertThat(stream.call(receive(queue, 10, 2_500))).hasSize(2);
        assertThat(stream.call(receive(queue, 10, 2_500))).hasSize(2);
    }

    @Test
    void onePutAnswersAsManyWaitingReceivesAsItHasRecordsFor() {
        String queue = create(StartAt.Type.LATEST, 6);
        List<CompletableFuture<List<LeasedRecord>>> waiting = Stream.generate(
                        () -> stream.submit(receive(queue, 1, 1_000)))
                .limit(5)
                .toList();
        stream.simulation.runUntilIdle();
        stream.put("key", "a", "b", "c");
        stream.simulation.runUntilIdle();
        assertThat(waiting).filteredOn(CompletableFuture::isDone).hasSize(3);
    }

    @Test
    void aCreationCannotFinishOnceItsNameMayHaveBeenGivenAway() {
        StreamQueueCommands.Request request = request(StartAt.Type.LATEST, 6);
        StreamQueueCommands.Ticket verified = stream.call(new StreamQueueCommands.Prepare(request));
        assertThat(stream.call(new StreamQueueCommands.Verify(verified.id()))).isFalse();
        StreamQueueCommands.Ticket beforeCrash = stream.call(new StreamQueueCommands.Prepare(request));
        assertThat(stream.call(new StreamQueueCommands.Create(request, verified)))
                .isEmpty();
        stream.simulation.crashAndRestart();
        assertThat(stream.call(new StreamQueueCommands.Create(request, beforeCrash)))
                .isEmpty();
    }

    private static StreamQueueCommands.Request request(StartAt.Type start, int maxReceiveCount) {
        return new StreamQueueCommands.Request(
                "q", start, null, new StreamQueueDefinition.Settings(30, maxReceiveCount), Map.of(), 1);
    }

    private String create(StartAt.Type start, int maxReceiveCount) {
        StreamQueueCommands.Request request = request(start, maxReceiveCount);
        return stream.call(
                        new StreamQueueCommands.Create(request, stream.call(new StreamQueueCommands.Prepare(request))))
                .orElseThrow()
                .id();
    }

    private List<String> putMany(String prefix, int count) {
        List<String> bodies = IntStream.range(0, count)
                .mapToObj(number -> prefix + " " + number)
                .toList();
        stream.call(new Put(
                bodies.stream()
                        .map(body -> Put.Entry.of(body, null, body.getBytes(UTF_8)))
                        .toList(),
                true,
                null,
                false));
        return bodies;
    }

    private static QueueRecordCommands.Receive receive(String queue, int limit, long maxBytes) {
        return new QueueRecordCommands.Receive(queue, false, limit, 1_000, null, maxBytes, 0);
    }

    private List<String> consume(String queue) {
        List<LeasedRecord> records = stream.call(receive(queue, 10, Long.MAX_VALUE));
        stream.call(new QueueRecordCommands.Batch(
                queue,
                false,
                QueueRecordCommands.Action.ACKNOWLEDGE,
                records.stream()
                        .map(record -> new QueueRecordCommands.Entry(record.receipt(), 0))
                        .toList()));
        return StreamFixture.bodies(records.stream().map(LeasedRecord::record).toList());
    }

    private QueueDelivery.Totals totals() {
        return stream.call(new StreamQueueCommands.GetReports())
                .orElseThrow()
                .get(0)
                .totals();
    }
}
