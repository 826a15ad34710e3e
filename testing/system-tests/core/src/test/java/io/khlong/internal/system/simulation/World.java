package io.khlong.internal.system.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.UnavailableException;
import io.khlong.internal.engine.simulation.FaultyStore;
import io.khlong.internal.engine.simulation.Scheduler;
import io.khlong.internal.engine.simulation.Simulation;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Time, chance, the store and the servers of one simulation, as its clients meet them. */
final class World {
    static final String ACCOUNT = "000000000000";
    static final String REGION = "us-east-1";

    private static final int MAX_STEPS_AT_ONE_MOMENT = 200_000;

    /** A call took effect, if at all, no earlier than {@code from} and, if it was answered, no later than {@code to}. */
    record Span(long from, long to) {}

    final Scheduler scheduler;
    final SplittableRandom random;
    final FaultyStore store = new FaultyStore();
    final Outside outside = new Outside();
    final Deployment deployment;

    private final Map<String, Long> counts = new TreeMap<>();
    private final Deque<Runnable> replies = new ArrayDeque<>();
    private final Deque<Runnable> chores = new ArrayDeque<>();
    private long wallClockErrorMillis;
    private long latestEver;
    private long ticks;
    private long fingerprint;
    private int openCalls;

    World(long seed) {
        scheduler = new Scheduler(seed);
        random = new SplittableRandom(~seed);
        deployment = seed % 2 == 0 ? new LoneServer(this) : new ThreeServers(this);
    }

    /** True once in so many times. */
    boolean chance(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Mostly short, and never zero. */
    long delayMillis() {
        return 1L + random.nextInt(chance(20) ? 5_000 : 20);
    }

    Instant wallClock() {
        return Simulation.START.plusMillis(scheduler.elapsedMillis() + wallClockErrorMillis);
    }

    void stepWallClock(long millis) {
        wallClockErrorMillis += millis;
    }

    /** The time on the slowest server's clock. */
    long earliest() {
        return deployment.nodes().stream()
                .mapToLong(node -> node.engine.now())
                .min()
                .orElseThrow();
    }

    long latest() {
        return deployment.nodes().stream()
                .mapToLong(node -> node.engine.now())
                .max()
                .orElseThrow();
    }

    /** No server has acted on a later time than this, not even one that has died since. */
    long latestEver() {
        latestEver = Math.max(latestEver, latest());
        return latestEver;
    }

    /** Called before a server is taken away, since its clock may be the fastest. */
    void noteClocks() {
        var unused = latestEver();
    }

    /** Orders what clients do and learn, however the clocks move. */
    long tick() {
        return ++ticks;
    }

    /** Starts a call at any server. One handler runs later: the second if the call may or may not take effect. */
    <R> void call(Address address, Command<?, R> command, BiConsumer<R, Span> onReply, Runnable onDoubt) {
        call(address, command, onReply, onDoubt, rejection -> {
            throw new AssertionError(command + " was rejected: " + rejection.getMessage());
        });
    }

    /** For a call whose outcome the model has no use for, and which may be rejected. */
    void attempt(Address address, Command<?, ?> command) {
        call(address, command, (reply, span) -> {}, () -> {}, rejection -> {});
    }

    <R> void call(
            Address address,
            Command<?, R> command,
            BiConsumer<R, Span> onReply,
            Runnable onDoubt,
            Consumer<Rejection> onRejection) {
        count("operations");
        openCalls++;
        long from = earliest();
        var unused = oneOf(deployment.nodes()).call(address, command).whenComplete((reply, failure) -> {
            // The server that made the reply may have died while it travelled.
            long to = failure == null ? latestEver() : from;
            replies.add(() -> {
                openCalls--;
                fingerprint = 31 * (31 * fingerprint + to) + ticks;
                if (failure == null) {
                    onReply.accept(reply, new Span(from, to));
                } else if (failure instanceof Rejection rejection) {
                    onRejection.accept(rejection);
                } else {
                    assertThat(failure).isInstanceOf(UnavailableException.class);
                    count("calls in doubt");
                    onDoubt.run();
                }
            });
        });
    }

    /** A call while nothing is going wrong. */
    <R> R ask(Address address, Command<?, R> command) {
        return scheduler.await(oneOf(deployment.nodes()).call(address, command));
    }

    /** Runs an action between two of the next few operations. */
    void soon(Runnable chore) {
        chores.add(chore);
    }

    void doChore() {
        if (!chores.isEmpty()) {
            chores.remove().run();
        }
    }

    void run(int steps) {
        for (int left = steps; left > 0 && scheduler.step(); left--) {
            takeReplies();
        }
        takeReplies();
    }

    void runUntilIdle() {
        run(MAX_STEPS_AT_ONE_MOMENT);
        require(!scheduler.step(), "the servers come to rest while no time passes");
    }

    void runUntil(BooleanSupplier done) {
        for (int waits = 0; ; waits++) {
            runUntilIdle();
            if (done.getAsBoolean()) {
                return;
            }
            assertThat(waits)
                    .as("tenths of a second spent waiting for the servers")
                    .isLessThan(1_000);
            scheduler.pass(100);
        }
    }

    void awaitReplies() {
        runUntil(() -> openCalls == 0);
    }

    private void takeReplies() {
        while (!replies.isEmpty()) {
            replies.remove().run();
        }
    }

    void count(String event) {
        counts.merge(event, 1L, Long::sum);
    }

    Map<String, Long> counts() {
        Map<String, Long> all = new TreeMap<>(counts);
        all.putAll(store.faultsStruck());
        return all;
    }

    /** Depends on the order and the time of every reply. */
    long fingerprint() {
        return fingerprint;
    }

    static void require(boolean holds, String promise, Object... subjects) {
        if (!holds) {
            throw new AssertionError("Broken: " + promise + ": " + List.of(subjects));
        }
    }
}
