package io.khlong.internal.system.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;

/** A stream with many shards stores a put's records together at first, and by shard only later. */
class ManyShardsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private TestStream stream = TestStream.create(SERVER.client(KinesisClient.builder()), 40);
    private final Map<String, String> bodiesByNumber = new TreeMap<>();

    @Test
    void everyRecordKeepsItsNumberAcrossRestartsWhetherOrNotItsShardWasSaved() {
        Random random = new Random(1);
        for (int round = 0; round < 4; round++) {
            // More than is held back, so that some shards are saved and others are not.
            for (int put = random.nextInt(4); put >= 0; put--) {
                put(300, n -> "key " + random.nextInt(), 400);
            }
            SERVER.advance(Duration.ofMillis(round == 2 ? 1_500 : 10));
            if (round % 2 == 0) {
                assertHoldsWhatWasPut();
            }
            restart();
        }
        put(50, n -> "key " + n, 10);
        stream.rescale(60);
        put(50, n -> "key " + n, 10);
        restart();

        assertHoldsWhatWasPut();
    }

    @Test
    void aSeekByTimeFindsRecordsThatAreHeldBack() {
        put(1, n -> "hot", 1);
        List<String> firstNumbers = new ArrayList<>();
        for (int put = 0; put < 6; put++) {
            SERVER.advance(Duration.ofMillis(1));
            firstNumbers.add(put(500, n -> "hot", 1).get(0).sequenceNumber());
        }
        String shard = stream.put("hot", "last").shardId();
        Instant created = stream.summary().streamCreationTimestamp();

        for (int put = 0; put < 6; put++) {
            Instant time = created.plusMillis(put + 1);
            String iterator = stream.iterator(request -> request.shardId(shard)
                    .shardIteratorType(ShardIteratorType.AT_TIMESTAMP)
                    .timestamp(time));
            assertThat(stream.get(iterator).records().get(0).sequenceNumber()).isEqualTo(firstNumbers.get(put));
        }
    }

    /** The old client's connections are gone. */
    private void restart() {
        SERVER.restart();
        stream = new TestStream(SERVER.client(KinesisClient.builder()), stream.name());
    }

    private List<PutRecordsResultEntry> put(int count, IntFunction<String> keys, int padding) {
        List<String> bodies = IntStream.range(0, count)
                .mapToObj(n -> (bodiesByNumber.size() + n) + " ".repeat(padding))
                .toList();
        List<PutRecordsResultEntry> results = stream.kinesis()
                .putRecords(request -> request.streamName(stream.name())
                        .records(IntStream.range(0, count)
                                .mapToObj(n -> TestStream.entry(
                                        keys.apply(n), bodies.get(n).getBytes(UTF_8)))
                                .toList()))
                .records();
        IntStream.range(0, count).forEach(n -> bodiesByNumber.put(results.get(n).sequenceNumber(), bodies.get(n)));
        return results;
    }

    private void assertHoldsWhatWasPut() {
        assertThat(stream.readAll().stream()
                        .collect(Collectors.toMap(
                                record -> record.sequenceNumber(),
                                record -> record.data().asUtf8String())))
                .isEqualTo(bodiesByNumber);
    }
}
