package io.khlong.internal.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamSettings;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a restore has to read of the records that a stream with many shards has not yet saved by shard. */
class StagingTest {
    private static final int SMALL = 1_000;
    private static final int LARGE = 3_000;

    private final StreamFixture stream = new StreamFixture(1, Simulation.LARGE_CACHE, false);
    private final Simulation simulation = stream.simulation;
    private List<ShardInfo> shards;

    @BeforeEach
    void create() {
        stream.create(StreamSettings.DEFAULTS, 64);
        shards = stream.openShards();
    }

    @Test
    void aShardThatWaitsDoesNotKeepTheRowsOfThoseThatPassIt() {
        put(0, SMALL);
        for (int round = 0; round < 300; round++) {
            put(63, SMALL);
            put(63, LARGE);
        }

        assertThat(bytesScannedBy(simulation::crashAndRestart)).isLessThan(50 * SMALL);
        assertThat(stream.read(0, StreamFixture.oldest())).hasSize(1);
        assertThat(stream.read(63, StreamFixture.oldest())).hasSize(600);
    }

    @Test
    void rowsGoOnceTheirRecordsHaveWaitedASecond() {
        putToEachShard();
        assertThat(bytesScannedBy(simulation::crashAndRestart)).isGreaterThan(64 * SMALL);

        stream.elapse(Duration.ofSeconds(2));

        assertThat(bytesScannedBy(simulation::crashAndRestart)).isLessThan(16 * SMALL);
        assertThat(shards)
                .allSatisfy(shard -> assertThat(stream.read(shard.index(), StreamFixture.oldest()))
                        .hasSize(1));
    }

    /** The live stream may delete a row at any moment, and the trial would take that for damage. */
    @Test
    void aTrialReadsNoStagedRow() {
        putToEachShard();
        Engine trial = simulation.startTrial();

        long scanned = bytesScannedBy(
                () -> simulation.await(trial.submit(StreamFixture.ADDRESS, new StreamCommands.Describe())));

        assertThat(scanned).isPositive().isLessThan(16 * SMALL);
    }

    private void putToEachShard() {
        shards.forEach(shard -> put(shard.index(), SMALL));
    }

    private void put(int shard, int bytes) {
        String hashKey = shards.get(shard).range().first().toString();
        stream.call(new Put(List.of(Put.Entry.of("key", hashKey, new byte[bytes])), true, null, false));
    }

    private long bytesScannedBy(Runnable work) {
        long before = simulation.store().bytesScanned();
        work.run();
        return simulation.store().bytesScanned() - before;
    }
}
