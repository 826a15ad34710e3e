package io.khlong.internal.engine.runtime;

import static io.khlong.internal.engine.simulation.Workbench.append;
import static io.khlong.internal.engine.simulation.Workbench.asking;
import static io.khlong.internal.engine.simulation.Workbench.doing;
import static io.khlong.internal.engine.simulation.Workbench.readLog;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.simulation.FaultyStore;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.simulation.Workbench;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EngineTest {
    private static final Address BENCH = Workbench.at("bench");
    private static final Rejection.Reason REFUSED = new Rejection.Reason() {};

    private final Simulation simulation = new Simulation(1, Simulation.LARGE_CACHE, Workbench.KIND);

    @Test
    void noReplyLeavesBeforeTheWritesThatItSawAreDurable() {
        simulation.holdCommits(true);
        CompletableFuture<Long> write = submit(append("a"));
        simulation.runUntilIdle();
        CompletableFuture<List<String>> read = submit(readLog());
        CompletableFuture<Done> rejected = submit(doing((bench, turn) -> {
            throw REFUSED.because("no");
        }));
        simulation.runUntilIdle();
        assertThat(List.of(write, read, rejected)).noneMatch(CompletableFuture::isDone);

        simulation.holdCommits(false);
        assertThat(simulation.await(read)).containsExactly("a");
        assertThatThrownBy(() -> simulation.await(rejected)).isInstanceOf(Rejection.class);
    }

    @Test
    void whatArrivesDuringASyncSharesTheNextCommit() {
        int before = simulation.store().commits();
        simulation.holdCommits(true);
        List<CompletableFuture<Long>> replies = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            replies.add(simulation.engine().submit(Workbench.at("bench-" + i), append("x")));
            simulation.runUntilIdle();
        }
        simulation.holdCommits(false);
        simulation.runUntilIdle();

        assertThat(replies).allMatch(CompletableFuture::isDone);
        assertThat(simulation.store().commits() - before)
                .as("at most two for each of two loops")
                .isBetween(2, 4);
    }

    @Test
    void aCommandThatWritesNothingCostsNoCommit() {
        simulation.call(BENCH, append("a"));
        int before = simulation.store().commits();

        simulation.call(BENCH, readLog());

        assertThat(simulation.store().commits()).isEqualTo(before);
    }

    @Test
    void aLostCommitDiscardsLaterWritesAndReloads() {
        assertThat(logAfter(FaultyStore.Fault.LOST)).containsExactly("before");
    }

    @Test
    void anUnconfirmedCommitIsFoundInTheStoreButLaterWritesAreNot() {
        assertThat(logAfter(FaultyStore.Fault.UNCONFIRMED)).containsExactly("before", "doubtful");
    }

    private List<String> logAfter(FaultyStore.Fault fault) {
        simulation.call(BENCH, append("before"));
        simulation.holdCommits(true);
        CompletableFuture<Long> doubtful = submit(append("doubtful"));
        simulation.runUntilIdle();
        CompletableFuture<Long> later = submit(append("later"));
        simulation.runUntilIdle();
        simulation.store().failNextCommit(fault);
        simulation.holdCommits(false);

        assertThatThrownBy(() -> simulation.await(doubtful)).isInstanceOf(UnavailableException.class);
        assertThatThrownBy(() -> simulation.await(later)).isInstanceOf(UnavailableException.class);
        assertThat(simulation.engine().isReady()).isFalse();
        simulation.elapse(Duration.ofSeconds(1));
        assertThat(simulation.engine().isReady()).isTrue();
        return simulation.call(BENCH, readLog());
    }

    @Test
    void theEngineIsNotReadyUntilTheStoreTakesAWriteAgain() {
        simulation.store().failNextCommit(FaultyStore.Fault.LOST);
        assertThatThrownBy(() -> simulation.call(BENCH, append("lost"))).isInstanceOf(UnavailableException.class);
        simulation.store().failNextCommit(FaultyStore.Fault.LOST);

        simulation.runUntilIdle();
        assertThat(simulation.engine().isReady()).isFalse();
        simulation.elapse(Duration.ofSeconds(1));
        assertThat(simulation.engine().isReady()).isTrue();
    }

    @Test
    void aFencedPartitionWritesNothing() {
        simulation.call(BENCH, append("before"));
        simulation.store().claim(BENCH.partition());

        assertThatThrownBy(() -> simulation.call(BENCH, append("stale"))).isInstanceOf(UnavailableException.class);
        simulation.elapse(Duration.ofSeconds(1));
        assertThat(simulation.call(BENCH, readLog())).containsExactly("before");
    }

    @Test
    void aMachineThatThrowsLosesItsHalfMadeChange() {
        simulation.call(BENCH, append("before"));

        assertThatThrownBy(() -> simulation.call(BENCH, doing((bench, turn) -> {
                    bench.log.append(new byte[1]);
                    throw new FaultyStore.Injected();
                })))
                .isInstanceOf(UnavailableException.class);
        simulation.elapse(Duration.ofSeconds(1));
        assertThat(simulation.call(BENCH, readLog())).containsExactly("before");
    }

    @Test
    void aReadSeesWritesThatAreNotYetCommitted() {
        simulation.call(
                BENCH,
                doing((bench, turn) -> LongStream.range(0, 4).forEach(n -> turn.put(row(bench, n), new byte[0]))));
        simulation.holdCommits(true);
        var syncing = submit(doing((bench, turn) -> turn.deleteRange(row(bench, 0), row(bench, 3))));
        simulation.runUntilIdle();
        var filling = submit(doing((bench, turn) -> turn.put(row(bench, 1), new byte[0])));
        CompletableFuture<List<Long>> scanned =
                submit(asking((bench, turn) -> turn.scan(row(bench, 0), row(bench, 9), 9, 9).rows().stream()
                        .map(found ->
                                found.key().partsAfter(bench.space.tag('x')).number())
                        .toList()));
        simulation.runUntilIdle();
        simulation.holdCommits(false);

        assertThat(simulation.await(scanned)).containsExactly(1L, 3L);
        assertThat(List.of(syncing, filling)).allMatch(CompletableFuture::isDone);
    }

    @Test
    void aParkedCommandRunsAgainWhenWokenOrTimedOutButNotOnceCancelled() {
        CompletableFuture<String> left = submit(new TakeOne());
        CompletableFuture<String> served = submit(new TakeOne());
        CompletableFuture<String> unlucky = submit(new TakeOne());
        simulation.runUntilIdle();
        left.cancel(false);

        simulation.call(BENCH, doing((bench, turn) -> {
            bench.log.append("prize".getBytes(UTF_8));
            bench.waiters.wakeInTurn();
        }));
        assertThat(simulation.await(served)).isEqualTo("prize");

        simulation.await(simulation.engine().advanceClock(Duration.ofHours(1)));
        simulation.elapse(Duration.ofSeconds(4));
        assertThat(unlucky).as("waits follow real time").isNotDone();
        simulation.elapse(Duration.ofSeconds(1));
        assertThat(unlucky).isCompletedWithValue("nothing");
    }

    @Test
    void stoppingEndsEveryWait() {
        CompletableFuture<String> parked = submit(new TakeOne());
        simulation.runUntilIdle();

        simulation.await(simulation.engine().stop());

        assertThat(parked).isCompletedWithValue("nothing");
    }

    @Test
    void advancingTheClockCommitsTheTimersThatCameDue() {
        simulation.call(BENCH, doing((bench, turn) -> bench.window.put(turn, "id", new byte[0])));
        assertThat(simulation.store().resourceRows()).isPositive();

        simulation.await(simulation.engine().advanceClock(Duration.ofMinutes(10)));

        assertThat(simulation.store().resourceRows()).isZero();
    }

    @Test
    void theClockKeepsItsJumpsAndNeverRunsBackwards() {
        simulation.await(simulation.engine().advanceClock(Duration.ofDays(1)));
        simulation.crashAndRestart();
        simulation.elapse(Duration.ofSeconds(5));
        long shown = simulation.call(BENCH, asking((bench, turn) -> turn.now()));
        assertThat(Instant.ofEpochMilli(shown))
                .isEqualTo(Simulation.START.plus(Duration.ofDays(1).plusSeconds(5)));

        simulation.stepWallClock(Duration.ofDays(-7));
        simulation.crashAndRestart();
        assertThat(simulation.engine().now()).isEqualTo(shown);
        simulation.await(simulation.engine().advanceClock(Duration.ofSeconds(1)));
        assertThat(simulation.engine().now()).isEqualTo(shown + 1000);
        simulation.elapse(Duration.ofSeconds(10));
        assertThat(simulation.engine().now()).as("it ticks on, a tenth slower").isEqualTo(shown + 10_000);
        simulation.elapse(Duration.ofDays(100));
        assertThat(Instant.ofEpochMilli(simulation.engine().now()))
                .as("until the wall clock has caught up")
                .isEqualTo(Simulation.START.plus(Duration.ofDays(94).plusSeconds(16)));
    }

    @Test
    void dataInANewerFormatIsRefusedUntouched() {
        Write newer = new Write.Put(Keyspace.FORMAT, new Encoder(3).toBytes());
        simulation.store().commit(List.of(new Section(0, simulation.store().claim(0), List.of(newer))));
        int before = simulation.store().commits();

        assertThatThrownBy(simulation::crashAndRestart)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("format 3");
        assertThat(simulation.store().commits()).isEqualTo(before);
    }

    private record TakeOne() implements Command<Workbench, String> {
        @Override
        public String run(Workbench bench, Turn turn) {
            if (bench.log.start() < bench.log.end()) {
                String taken = new String(bench.log.get(turn, bench.log.start()), UTF_8);
                bench.log.trimTo(bench.log.start() + 1);
                return taken;
            }
            if (turn.waitedMillis() < 5_000) {
                throw turn.park(bench.waiters, 5_000, this);
            }
            return "nothing";
        }
    }

    private static Key row(Workbench bench, long number) {
        return bench.space.tag('x').number(number);
    }

    private <R> CompletableFuture<R> submit(Command<Workbench, R> command) {
        return simulation.engine().submit(BENCH, command);
    }
}
