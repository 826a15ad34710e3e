package io.khlong.internal.firehose.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.outbound.retry.RetryLimit;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The machine on the simulated engine, with a driver that the test plays. */
class DeliveryStreamTest {
    private static final Address STREAM = DeliveryStreams.address("000000000000", "us-east-1", "orders");
    private static final Failure DOWN = new Failure("Down", "The destination is down.");
    private static final Duration INTERVAL = Duration.ofSeconds(60);

    private final Deque<Attempt> attempts = new ArrayDeque<>();
    private Simulation simulation;

    private void create(long seed, boolean enforceQuotas, Lane... lanes) {
        simulation = new Simulation(
                seed,
                seed % 2 == 0 ? Simulation.NO_CACHE : Simulation.LARGE_CACHE,
                new DeliveryStreams(enforceQuotas, false, attempts::add));
        Map<Lane, Buffering> buffering = new EnumMap<>(Lane.class);
        Arrays.stream(lanes).forEach(lane -> buffering.put(lane, new Buffering(20, INTERVAL.toMillis())));
        simulation.call(
                STREAM,
                new DeliveryStreamCommands.Create(
                        new Source.Direct(0), new byte[0], new Plan("", buffering), Tags.NONE, null));
    }

    private void put(String text) {
        simulation.call(STREAM, new DirectPut(List.of(text.getBytes(UTF_8))));
        simulation.runUntilIdle();
    }

    private List<BufferedRecord> read(Attempt attempt) {
        return simulation.call(STREAM, new ReadBatch(attempt.route(), attempt.ticket(), attempt.start()));
    }

    private void report(Attempt attempt, AttemptOutcome outcome) {
        simulation.call(STREAM, new Report(attempt.route(), attempt.ticket(), outcome));
        simulation.runUntilIdle();
    }

    private static String text(BufferedRecord record) {
        return new String(record.data(), UTF_8);
    }

    /** All but the history, which outlasts the records. */
    private List<Scan.Row> storedRows() {
        Key history = space().tag('h');
        return Stream.concat(
                        rowsBetween(space(), history).stream(),
                        rowsBetween(history.prefixEnd(), space().prefixEnd()).stream())
                .toList();
    }

    private Key space() {
        return Keyspace.resource(simulation
                .call(STREAM, new DeliveryStreamCommands.Describe())
                .definition()
                .id());
    }

    private List<Scan.Row> rowsBetween(Key from, Key to) {
        return simulation.store().scan(from, to, 1_000, Long.MAX_VALUE).rows();
    }

    @Test
    void theHistoryKeepsOnlyTheLatestDeliveriesAndSurvivesACrash() {
        create(0, false, Lane.DESTINATION);
        for (int n = 1; n <= 400; n++) {
            put("a");
            simulation.elapse(INTERVAL);
            Attempt attempt = attempts.remove();
            var object = new DeliveredObject.Location(DeliveredObject.Place.BUCKET, "bucket", "key " + n, 1);
            simulation.call(
                    STREAM,
                    new Report(
                            attempt.route(),
                            attempt.ticket(),
                            new AttemptOutcome.Settled(attempt.batch().end()),
                            List.of(new DeliveredObject(object, 1, null))));
        }
        simulation.crashAndRestart();

        assertThat(simulation.call(STREAM, new DeliveryHistory.Get()).deliveries())
                .extracting(delivery -> delivery.object().key())
                .hasSize(100)
                .startsWith("key 400")
                .endsWith("key 301");
        assertThat(rowsBetween(space(), space().prefixEnd())).hasSizeLessThan(200);
    }

    @Test
    void batchIsDueAtTheIntervalAndItsSpaceIsFreedOnDelivery() {
        create(0, false, Lane.DESTINATION);
        put("a");

        simulation.elapse(INTERVAL.minusMillis(1));
        assertThat(attempts).isEmpty();
        simulation.elapse(Duration.ofMillis(1));
        assertThat(storedRows()).isNotEmpty();

        report(attempts.remove(), new AttemptOutcome.Settled(1));
        assertThat(storedRows()).isEmpty();
    }

    @Test
    void retriesEndWithTheirDurationEvenAcrossARestart() {
        create(0, false, Lane.DESTINATION);
        put("a");
        simulation.elapse(INTERVAL);
        RetryLimit policy = RetryLimit.lasting(10_000);

        report(attempts.remove(), new AttemptOutcome.Failed(DOWN, policy));
        simulation.elapse(Duration.ofMillis(9_999));
        report(attempts.remove(), new AttemptOutcome.Failed(DOWN, policy));
        simulation.elapse(Duration.ofMillis(1));
        assertThat(attempts.element().givenUp()).isNull();
        report(attempts.remove(), new AttemptOutcome.Failed(DOWN, policy));
        simulation.crashAndRestart();
        simulation.runUntilIdle();

        assertThat(attempts.getLast().givenUp()).isEqualTo(DOWN);
        assertThat(attempts.getLast().failedAttempts()).isEqualTo(3);
    }

    @Test
    void aBatchThatIsGivenUpCountsAsErrorsEvenIfItPassesNothingOn() {
        create(0, false, Lane.DESTINATION);
        put("a");
        simulation.elapse(INTERVAL);

        report(attempts.remove(), new AttemptOutcome.Failed(DOWN, RetryLimit.lasting(0)));
        report(attempts.remove(), new AttemptOutcome.Settled(1));

        DeliveryTraffic.Totals totals =
                simulation.call(STREAM, new DeliveryStatus.Get()).orElseThrow().traffic();
        assertThat(totals.deliveredRecords()).isZero();
        assertThat(totals.errorRecords()).isEqualTo(1);
    }

    @Test
    void withQuotasAStreamTakesHalfASecondToComeAndGo() {
        create(0, true, Lane.DESTINATION);
        assertThatThrownBy(() -> put("a")).hasMessageContaining("CREATING");
        simulation.elapse(Duration.ofMillis(500));

        simulation.call(STREAM, new DeliveryStreamCommands.Delete());
        assertThatThrownBy(() -> put("a")).hasMessageContaining("DELETING");
        simulation.elapse(Duration.ofMillis(500));
        assertThatThrownBy(() -> put("a")).hasMessageContaining("not found");
    }

    @Test
    void withQuotasPutsBeyondFiveMebibytesASecondAreRefused() {
        create(1, true, Lane.DESTINATION);
        simulation.elapse(Duration.ofMillis(500));
        for (int i = 0; i < 10; i++) {
            put("x".repeat(512 << 10));
        }

        assertThatThrownBy(() -> put("a")).hasMessage("Slow down.");
        simulation.elapse(Duration.ofMillis(1));
        put("a");
    }

    @Test
    void partitionsThatThereIsNoMemoryForAreDeliveredEarlyWhileProcessingWaits() {
        create(1, false, Lane.PROCESSING, Lane.DESTINATION);
        simulation.restartWithHeap(3_500_000);
        put("x".repeat(20));
        put("y".repeat(20));

        partition(attempts.remove(), 800);

        assertThat(attempts)
                .as("as many as so small a heap has room for")
                .hasSize(5)
                .allMatch(attempt -> attempt.route().isPartition());
        for (int delivered = 0; delivered < 401; delivered++) {
            assertThat(attempts).allMatch(attempt -> attempt.route().isPartition());
            report(attempts.remove(), new AttemptOutcome.Settled(1));
        }
        assertThat(attempts).anyMatch(attempt -> attempt.route().equals(BufferKey.PROCESSING));
    }

    @Test
    void partitionsWaitForTheirIntervalUpToTheLimitAndFurtherOnesAreErrors() {
        create(1, false, Lane.PROCESSING, Lane.DESTINATION, Lane.ERRORS);
        put("x".repeat(20));

        partition(attempts.remove(), Partitions.MAX_ACTIVE + 1);

        assertThat(attempts).singleElement().satisfies(errors -> {
            assertThat(errors.route().lane()).isEqualTo(Lane.ERRORS);
            assertThat(read(errors))
                    .map(DeliveryStreamTest::text)
                    .singleElement()
                    .asString()
                    .contains("active partitions", "20000");
        });
        DeliveryStatus status =
                simulation.call(STREAM, new DeliveryStatus.Get()).orElseThrow();
        assertThat(status.bufferedRecords()).isEqualTo(Partitions.MAX_ACTIVE + 1);
        assertThat(status.traffic().errorRecords()).isEqualTo(1);
    }

    private void partition(Attempt processing, int keys) {
        BufferedRecord part = read(processing).get(0).withData(new byte[1]);
        report(
                processing,
                new AttemptOutcome.Settled(
                        1,
                        IntStream.range(0, keys)
                                .mapToObj(key -> new Routed(BufferKey.partition("", Map.of("k", "" + key)), part))
                                .toList()));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5, 6, 7})
    void everyRecordReachesExactlyOneObjectWhateverFails(long seed) {
        create(seed, false, Lane.PROCESSING, Lane.DESTINATION);
        Random random = new Random(seed);
        List<String> accepted = new ArrayList<>();
        Map<UUID, List<String>> objects = new HashMap<>();

        for (int step = 0; step < 400; step++) {
            int action = random.nextInt(20);
            if (action < 8) {
                accepted.add("r" + step);
                put("r" + step);
            } else if (action < 17 && !attempts.isEmpty()) {
                carryOut(attempts.remove(), objects, random.nextInt(4) == 0);
            } else if (action < 19) {
                simulation.elapse(Duration.ofSeconds(random.nextInt(40)));
            } else {
                // Attempts from before the crash stay in the queue, and report late.
                simulation.crashAndRestart();
            }
        }
        for (int round = 0; round < 3; round++) {
            simulation.elapse(INTERVAL);
            while (!attempts.isEmpty()) {
                carryOut(attempts.remove(), objects, false);
            }
        }

        assertThat(objects.values().stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(accepted);
        assertThat(storedRows()).isEmpty();
    }

    /** An attempt that fails has still written its object, as when a reply is lost. */
    private void carryOut(Attempt attempt, Map<UUID, List<String>> objects, boolean fails) {
        List<BufferedRecord> records = read(attempt);
        List<Routed> routed = new ArrayList<>();
        if (attempt.route().lane() == Lane.PROCESSING) {
            records.forEach(record -> routed.add(new Routed(
                    BufferKey.partition("", Map.of("k", "" + text(record).hashCode() % 3)), record)));
        } else if (!records.isEmpty()) {
            objects.put(
                    attempt.batch().id(),
                    records.stream().map(DeliveryStreamTest::text).toList());
        }
        report(
                attempt,
                fails
                        ? new AttemptOutcome.Failed(DOWN, RetryLimit.FOR_EVER)
                        : new AttemptOutcome.Settled(attempt.batch().end(), routed));
    }
}
