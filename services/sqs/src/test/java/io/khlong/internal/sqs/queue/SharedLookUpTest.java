package io.khlong.internal.sqs.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.simulation.Simulation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** FIFO sends on a store that must be asked about every deduplication id. */
class SharedLookUpTest {
    @Test
    void sendsThatWaitTogetherShareTheirReads() {
        SimulatedQueue queue = queueOn(1);
        int reads = queue.simulation().store().reads();

        List<CompletableFuture<?>> sends = IntStream.range(0, 200)
                .<CompletableFuture<?>>mapToObj(n -> send(queue, "m" + n))
                .toList();

        sends.forEach(queue.simulation()::await);
        assertThat(queue.counts().ready()).isEqualTo(201);
        assertThat(queue.simulation().store().reads() - reads).isLessThan(50);
    }

    @Test
    void duplicatesAreDroppedButNotAcrossAPurge() {
        for (int seed = 0; seed < 100; seed++) {
            SimulatedQueue queue = queueOn(seed);
            Random random = new Random(seed);
            Set<String> expected = new LinkedHashSet<>(List.of("first"));
            for (int step = 0; step < 60; step++) {
                if (random.nextInt(25) == 0) {
                    var unused = queue.simulation().engine().submit(queue.address(), new QueueCommands.Purge());
                    expected.clear();
                } else {
                    String body = "m" + random.nextInt(10);
                    var unused = send(queue, body);
                    expected.add(body);
                }
                for (int left = random.nextInt(3); left > 0; left--) {
                    queue.simulation().step();
                }
            }
            queue.simulation().runUntilIdle();

            assertThat(queue.receiveBodies(20)).as("seed %d", seed).containsExactlyElementsOf(expected);
        }
    }

    private static SimulatedQueue queueOn(long seed) {
        Simulation simulation = new Simulation(seed, Simulation.LARGE_CACHE, new Queues(false));
        simulation.store().dropFilters();
        SimulatedQueue queue = SimulatedQueue.create(simulation, "q.fifo", Map.of("FifoQueue", "true"));
        queue.send("group", "first");
        return queue;
    }

    private static CompletableFuture<?> send(SimulatedQueue queue, String body) {
        return queue.simulation()
                .engine()
                .submit(queue.address(), new Send(List.of(queue.entry(body, "group", null)), false));
    }
}
