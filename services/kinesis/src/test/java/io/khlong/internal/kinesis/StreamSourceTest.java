package io.khlong.internal.kinesis;

import static io.khlong.internal.kinesis.StreamFixture.bodies;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.kinesis.source.StreamSource;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.Resharding;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamSourceTest {
    private final StreamFixture stream = StreamFixture.withShards(1, false);

    @Test
    void aReaderFindsARecordInAShardThatDidNotExistYet() {
        stream.put("key", "old");
        StreamSource.Read read = readFromNow();
        stream.call(new Resharding.Rescale(2));
        stream.call(new Resharding.Rescale(1));
        assertThat(((StreamSource.Batch) stream.call(read)).records()).isEmpty();

        stream.put("key", "new");
        assertThat(bodies(((StreamSource.Batch) stream.call(read)).records())).containsExactly("new");
    }

    @Test
    void aReaderLearnsThatItsStreamIsGoneOrIsAnother() {
        StreamSource.Read read = readFromNow();
        stream.call(new StreamCommands.Destroy(true));
        assertThat(stream.call(read)).isEqualTo(new StreamSource.Gone(false));
        assertThat(stream.call(new StreamSource.Latest())).isEmpty();

        stream.create(StreamSettings.DEFAULTS, 1);
        assertThat(stream.call(read)).isEqualTo(new StreamSource.Gone(true));
    }

    @Test
    void aReaderThatHasCaughtUpIsToldOfTheNextRecordAndOfADeletion() {
        StreamSource.Await more = ((StreamSource.Batch) stream.call(readFromNow())).more();
        CompletableFuture<Optional<Done>> watch = stream.submit(more);
        stream.call(new Resharding.Rescale(2));
        stream.elapse(Duration.ofMinutes(1));
        assertThat(watch).isNotDone();

        stream.put("key", "new");
        assertThat(stream.simulation.await(watch)).isPresent();
        stream.simulation.crashAndRestart();
        assertThat(stream.call(more)).isPresent();

        watch = stream.submit(((StreamSource.Batch) stream.call(readFromNow())).more());
        stream.simulation.runUntilIdle();
        assertThat(watch).isNotDone();
        stream.call(new StreamCommands.Destroy(true));
        assertThat(stream.simulation.await(watch)).isPresent();
    }

    @ParameterizedTest
    @CsvSource({Simulation.LARGE_CACHE + ", 1", "100, 10"})
    void aBatchSpansAnyNumberOfShardsButOnlySoManyReadsOfTheStore(long cacheBytes, int mostBatches) {
        StreamFixture wide = new StreamFixture(1, cacheBytes, false);
        wide.create(StreamSettings.DEFAULTS, 1_000);
        byte[] position = wide.call(new StreamSource.Latest()).orElseThrow();
        List<String> sent = IntStream.range(0, 500).mapToObj(n -> "r" + n).toList();
        wide.call(new Put(
                sent.stream()
                        .map(body -> Put.Entry.of(body, null, body.getBytes(UTF_8)))
                        .toList(),
                true,
                null,
                false));
        // Until then the records are staged, and so are in memory.
        wide.simulation.elapse(Duration.ofSeconds(2));

        List<String> read = new ArrayList<>();
        int batches = 0;
        StreamSource.Batch batch;
        do {
            batch = (StreamSource.Batch) wide.call(new StreamSource.Read(position, 1_000, 1 << 20));
            read.addAll(bodies(batch.records()));
            assertThat(batch.nextRecord()).isEqualTo(read.size() + 1);
            position = batch.next();
            batches++;
        } while (batch.more() == null);

        assertThat(read).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(batches).isBetween(mostBatches / 2, mostBatches);
    }

    private StreamSource.Read readFromNow() {
        return new StreamSource.Read(stream.call(new StreamSource.Latest()).orElseThrow(), 100, 1 << 20);
    }
}
