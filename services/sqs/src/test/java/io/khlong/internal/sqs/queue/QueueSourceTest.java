package io.khlong.internal.sqs.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.sqs.message.BatchLimits;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.message.SourceReply;
import io.khlong.internal.sqs.source.QueueSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class QueueSourceTest {
    private final Simulation simulation = new Simulation(1, Simulation.NO_CACHE, new Queues(false));
    private final SimulatedQueue queue = SimulatedQueue.create(simulation, "orders", Map.of());

    @Test
    void aWaitingReaderIsWokenAndGetsBackOnlyWhatItDidNotDelete() {
        Address reader =
                new Address("reader", queue.address().account(), queue.address().region(), "r");
        BatchLimits limits = new BatchLimits(10, 1 << 20, 500);
        var waiting = simulation.engine().submit(queue.address(), QueueSource.await(reader, limits, false));
        simulation.runUntilIdle();
        assertThat(waiting).isNotDone();

        queue.send(null, "done", "failed");
        simulation.runUntilIdle();
        assertThat(waiting.getNow(Optional.empty())).containsInstanceOf(SourceReply.Ready.class);
        assertThat(simulation.call(queue.address(), QueueSource.take(reader, limits, 600)))
                .isInstanceOf(SourceReply.NeedsRoom.class);
        assertThat(queue.counts().inFlight()).isZero();
        List<Received> received = ((SourceReply.Taken)
                        simulation.call(queue.address(), QueueSource.take(reader, limits, 2_000)))
                .messages();
        assertThat(SimulatedQueue.bodies(received)).containsExactly("done", "failed");

        simulation.call(
                queue.address(), QueueSource.delete(List.of(received.get(0).receipt())));
        simulation.call(
                queue.address(),
                new ChangeVisibility(
                        List.of(new ChangeVisibility.Entry(received.get(1).receipt(), 0))));
        assertThat(queue.receiveBodies(10)).containsExactly("failed");
        assertThat(queue.counts().inFlight()).isEqualTo(1);
    }
}
