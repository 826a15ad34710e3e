package io.khlong.internal.system.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The real engine and the services' machines, through random operations and faults, against a model. A seed fixes
 * the whole run. {@code -Dkhlong.simulation.seeds=400} makes over a million operations of it.
 */
class SimulationTest {
    /** One server or three, with lulls or without. */
    private static final int KINDS_OF_RUN = 4;

    private static final long FIRST_SEED = Long.getLong("khlong.simulation.seed", 0);
    private static final int SEEDS = Integer.getInteger("khlong.simulation.seeds", KINDS_OF_RUN);
    private static final int OPERATIONS = 2_500;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyPromiseHoldsThroughFaults() {
        Map<String, Long> totals = new TreeMap<>();
        long fingerprint = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            World world = Scenario.run(seed, OPERATIONS);
            world.counts().forEach((event, count) -> totals.merge(event, count, Long::sum));
            fingerprint ^= world.fingerprint();
        }
        System.out.println(SEEDS + " seeds, fingerprint " + Long.toHexString(fingerprint) + ": " + totals);
        assertThat(totals.get("operations")).isGreaterThan(SEEDS * (long) OPERATIONS);
        if (SEEDS >= KINDS_OF_RUN) {
            assertThat(totals)
                    .as("the faults that struck, and what the model judged")
                    .containsKeys(
                            "crash",
                            "commit lost",
                            "commit unconfirmed",
                            "commit late",
                            "failed read",
                            "clock jump",
                            "hand-over",
                            "deposed owner",
                            "frozen owner",
                            "failed deliveries",
                            "restarts compared",
                            "duplicates dropped",
                            "objects read",
                            "broken uploads",
                            "FIFO dead letters followed",
                            "moves of selected messages",
                            "deletions of selected messages",
                            "replays",
                            "messages pushed",
                            "records pushed",
                            "ranges skipped",
                            "leases taken",
                            "transactions added up",
                            "items expired");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {-2, -1})
    void aSeedReplaysExactly(long seed) {
        assertThat(Scenario.run(seed, 300).fingerprint())
                .isEqualTo(Scenario.run(seed, 300).fingerprint());
    }
}
