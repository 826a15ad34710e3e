package io.khlong.internal.sqs.queue;

import static io.khlong.internal.sqs.queue.SimulatedQueue.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.sqs.message.Received;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An operator's moves, deletions and releases, under the faults that only a simulation can place. */
class SelectedMessagesTest {
    private static final Set<Slot.State> ANY_STATE = Set.of(Slot.State.values());

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    private static MessageScan scan(String text, long limit) {
        return new MessageScan(MessageSelection.of(ANY_STATE, text), 0, Long.MAX_VALUE, limit);
    }

    private static MoveSelected moveTo(SimulatedQueue target, String text, long limit) {
        return new MoveSelected(scan(text, limit), target.address().name(), Set.of(), false);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void throughCrashesEachMessageIsMovedOnceDeletedOrLeftInOrder(int seed) {
        Simulation simulation =
                new Simulation(seed, seed % 3 == 0 ? Simulation.NO_CACHE : Simulation.LARGE_CACHE, new Queues(false));
        SplittableRandom random = new SplittableRandom(seed);
        String suffix = seed % 2 == 0 ? ".fifo" : "";
        SimulatedQueue from = SimulatedQueue.create(simulation, "from" + suffix, Map.of());
        SimulatedQueue to = SimulatedQueue.create(simulation, "to" + suffix, Map.of());
        // More than a FIFO group tracks, so that messages also leave from its untracked part.
        List<String> sent = IntStream.range(0, 200)
                .mapToObj(n -> List.of("move", "kill", "stay").get(random.nextInt(3)) + n)
                .toList();
        from.send("g", sent.toArray(String[]::new));

        for (int round = 0; round < 60; round++) {
            Command<QueueMachine, ?> command = switch (random.nextInt(5)) {
                case 0 -> new SelectionCommands.Remove(scan("kill", 4), false);
                case 1 -> new Receive(3, 600, 0, null, Long.MAX_VALUE, false);
                case 2 -> release();
                default -> moveTo(to, "move", 4);
            };
            var unused = simulation.engine().submit(from.address(), command);
            IntStream.range(0, random.nextInt(40)).forEach(step -> simulation.step());
            if (random.nextInt(6) == 0) {
                simulation.crashAndRestart();
            }
        }
        simulation.elapse(Duration.ofSeconds(20));
        from.call(release());
        from.call(new SelectionCommands.Remove(scan("kill", Long.MAX_VALUE), false));
        assertThat(from.call(moveTo(to, "move", Long.MAX_VALUE)).left()).isZero();

        assertThat(drain(from))
                .isEqualTo(sent.stream().filter(body -> body.startsWith("stay")).toList());
        List<String> moved =
                sent.stream().filter(body -> body.startsWith("move")).toList();
        List<String> arrived = drain(to);
        assertThat(arrived).containsExactlyInAnyOrderElementsOf(moved);
        if (!suffix.isEmpty()) {
            assertThat(arrived).isEqualTo(moved);
        }
    }

    private static List<String> drain(SimulatedQueue queue) {
        List<String> all = new ArrayList<>();
        for (List<Received> batch = queue.receive(10); !batch.isEmpty(); batch = queue.receive(10)) {
            all.addAll(bodies(batch));
            queue.delete(batch);
        }
        assertThat(queue.counts()).isEqualTo(new Backlog.Counts(0, 0, 0));
        return all;
    }

    private static SelectionCommands.Release release() {
        return new SelectionCommands.Release(
                new MessageScan(
                        MessageSelection.of(Set.of(Slot.State.IN_FLIGHT), ""), 0, Long.MAX_VALUE, Long.MAX_VALUE),
                false);
    }

    @Test
    void aFifoMoveStopsAtAMessageThatIsRefusedOrInFlight() {
        Simulation simulation = new Simulation(1, Simulation.NO_CACHE, new Queues(false));
        SimulatedQueue from = SimulatedQueue.create(simulation, "from.fifo", Map.of());
        SimulatedQueue to = SimulatedQueue.create(simulation, "to.fifo", Map.of("MaximumMessageSize", "1024"));
        from.send("g", "first");
        from.sendLarge("g", "large", 2);
        from.send("g", "last");

        SelectionCommands.Outcome refused = from.call(moveTo(to, "", 10));
        List<Received> held = from.receive(1);
        SelectionCommands.Outcome blocked = from.call(moveTo(to, "", 10));

        assertThat(List.of(refused.changed(), refused.left(), blocked.changed()))
                .containsExactly(1L, 2L, 0L);
        assertThat(refused.stopped() && blocked.stopped()).isTrue();
        assertThat(refused.reason()).contains("shorter than 1024");
        assertThat(blocked.reason()).contains(held.get(0).message().id() + " is in flight");
        assertThat(to.receiveBodies(10)).containsExactly("first");
        assertThat(from.counts()).isEqualTo(new Backlog.Counts(1, 1, 0));
    }

    @Test
    void aMessageThatIsOnItsWayIsNotReportedAsDeleted() {
        Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, new Queues(false));
        SimulatedQueue from = SimulatedQueue.create(simulation, "from", Map.of());
        SimulatedQueue to = SimulatedQueue.create(simulation, "to", Map.of());
        from.send(null, "one");

        simulation.holdCommits(true);
        var moving = simulation.engine().submit(from.address(), moveTo(to, "", 1));
        simulation.runUntilIdle();
        var deleting = simulation.engine().submit(from.address(), new SelectionCommands.Remove(scan("", 1), false));
        simulation.runUntilIdle();
        simulation.holdCommits(false);

        assertThat(simulation.await(moving).changed()).isEqualTo(1);
        assertThat(simulation.await(deleting).changed()).isZero();
        assertThat(bodies(to.receive(10))).containsExactly("one");
    }

    @Test
    void deletingTheMessageThatBlocksAGroupWakesAPoll() {
        Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, new Queues(false));
        SimulatedQueue queue = SimulatedQueue.create(simulation, "q.fifo", Map.of());
        queue.send("g", "poison", "next");
        queue.receive(1);
        CompletableFuture<List<Received>> poll = queue.longPoll();

        queue.call(new SelectionCommands.Remove(scan("poison", 1), false));
        simulation.runUntilIdle();

        assertThat(bodies(poll.getNow(List.of()))).containsExactly("next");
    }
}
