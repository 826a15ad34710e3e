package io.khlong.internal.engine.handoff;

import static io.khlong.internal.engine.simulation.Workbench.doing;
import static io.khlong.internal.engine.simulation.Workbench.readLog;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.simulation.FaultyStore;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.simulation.Workbench;
import io.khlong.internal.engine.store.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HandOffTest {
    private static final Address SENDER = Workbench.at("sender");
    private static final List<Address> RECEIVERS = List.of(Workbench.at("first"), Workbench.at("second"));

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void entriesArriveOnceAndInOrderAndTheSenderLearnsEachFateDespiteCrashesAndFailedCommits(int seed) {
        Simulation simulation =
                new Simulation(seed, seed % 2 == 0 ? Simulation.NO_CACHE : Simulation.LARGE_CACHE, Workbench.KIND);
        SplittableRandom random = new SplittableRandom(seed);
        RECEIVERS.forEach(receiver -> simulation.call(receiver, readLog()));
        Map<String, CompletableFuture<Done>> sends = new HashMap<>();
        for (int number = 0; number < 300; number++) {
            Address receiver = RECEIVERS.get(random.nextInt(2));
            String text = "%s-%03d".formatted(receiver.name(), number);
            sends.put(text, simulation.engine().submit(SENDER, send(receiver, text)));
            for (int steps = random.nextInt(15); steps > 0; steps--) {
                simulation.step();
            }
            switch (random.nextInt(40)) {
                case 0, 1 -> simulation.crashAndRestart();
                case 2 -> simulation.store().failNextCommit(FaultyStore.Fault.LOST);
                case 3 -> simulation.store().failNextCommit(FaultyStore.Fault.UNCONFIRMED);
                case 4, 5, 6, 7 -> simulation.elapse(Duration.ofSeconds(1));
                case 8, 9, 10 -> {
                    var unused = simulation.engine().submit(receiver, doing((bench, turn) -> bench.refusing ^= true));
                }
                default -> {}
            }
        }
        simulation.crashAndRestart();
        simulation.runUntilIdle();

        List<String> fates = simulation.call(SENDER, readLog());
        List<String> settled =
                fates.stream().map(fate -> fate.substring(0, fate.indexOf(' '))).toList();
        sends.values().removeIf(reply -> !reply.isDone() || reply.isCompletedExceptionally());
        assertThat(settled).doesNotHaveDuplicates().containsAll(sends.keySet()).hasSizeGreaterThan(50);
        for (Address receiver : RECEIVERS) {
            List<String> arrived = simulation.call(receiver, readLog());
            assertThat(arrived).isSorted();
            assertThat(arrived.stream().map(text -> text + " taken"))
                    .containsExactlyElementsOf(fates.stream()
                            .filter(fate -> fate.startsWith(receiver.name()) && fate.endsWith("taken"))
                            .toList());
        }
    }

    @Test
    void anOutboxCountsItsEntriesAsStoredUntilTheyAreSettled() {
        Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, Workbench.KIND);
        long held = simulation.call(SENDER, Workbench.asking((bench, turn) -> {
            bench.outbox().add(Workbench.at("nobody"), new byte[1], new byte[500]);
            return bench.outbox().storedBytes();
        }));
        simulation.runUntilIdle();
        long left = simulation.call(
                SENDER, Workbench.asking((bench, turn) -> bench.outbox().storedBytes()));

        assertThat(held).isEqualTo(500);
        assertThat(left).isZero();
    }

    @Test
    void aMissingReceiverRefusesAndTheOutboxIsLeftEmpty() {
        Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, Workbench.KIND);

        simulation.call(SENDER, send(Workbench.at("nobody"), "hello"));
        simulation.runUntilIdle();

        assertThat(simulation.call(SENDER, readLog())).containsExactly("hello GONE");
        Key outbox = simulation.call(SENDER, Workbench.asking((bench, turn) -> bench.space.tag('o')));
        assertThat(simulation.store().rowsUnder(outbox)).as("only its counter").isEqualTo(1);
    }

    @Test
    void noSenderIsToldOfADuplicateAsARefusal() {
        Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, Workbench.KIND);
        simulation.call(RECEIVERS.get(0), doing((bench, turn) -> {
            bench.refusing = true;
            bench.cause = Refusal.Cause.DUPLICATE;
        }));

        simulation.call(SENDER, send(RECEIVERS.get(0), "hello"));
        simulation.runUntilIdle();

        assertThat(simulation.call(SENDER, readLog())).containsExactly("hello needless");
    }

    private static Command<Workbench, Done> send(Address receiver, String text) {
        return doing((bench, turn) -> bench.outbox().add(receiver, text.getBytes(UTF_8), text.getBytes(UTF_8)));
    }
}
