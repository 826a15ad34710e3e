package io.khlong.internal.engine.simulation;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Platform;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The real engine on a {@link Scheduler}'s threads and time, and a simulated store. */
public final class Simulation {
    public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** So small that everything is evicted at each commit, and every read path is used. */
    public static final long NO_CACHE = 2;

    public static final long LARGE_CACHE = 256 << 20;

    public static final long SMALL_HEAP = 2 << 20;
    public static final long LARGE_HEAP = 2L << 30;

    private final Scheduler scheduler;
    private final long cacheBytes;
    private final List<MachineKind> kinds;
    private final FaultyStore store = new FaultyStore();
    private SimulatedProcess process;
    private Engine engine;
    private long wallClockErrorMillis;
    private long heapBytes;

    public Simulation(long seed, long cacheBytes, MachineKind... kinds) {
        this.scheduler = new Scheduler(seed);
        this.cacheBytes = cacheBytes;
        this.kinds = List.of(kinds);
        start();
    }

    public Engine engine() {
        return engine;
    }

    public FaultyStore store() {
        return store;
    }

    /** Drops everything but the store, as {@code kill -9} would. Calls in progress are never answered. */
    public void crashAndRestart() {
        process.kill();
        store.heal();
        start();
    }

    public void restartWithHeap(long bytes) {
        heapBytes = bytes;
        crashAndRestart();
    }

    /** A second engine, which reads the first one's store and changes nothing in it. */
    public Engine startTrial() {
        Engine trial =
                Engine.openTrial(engine.trialStore(Set.of()), platformOf(new SimulatedProcess(scheduler)), kinds);
        await(trial.start());
        return trial;
    }

    private void start() {
        process = new SimulatedProcess(scheduler);
        engine = Engine.open(store, platformOf(process), kinds);
        await(engine.start());
    }

    private Platform platformOf(SimulatedProcess host) {
        InstantSource wallClock = () -> START.plusMillis(scheduler.elapsedMillis() + wallClockErrorMillis);
        return heapBytes == 0 ? host.platform(wallClock, cacheBytes) : host.platform(wallClock, cacheBytes, heapBytes);
    }

    /** Runs a command to its reply, and throws its failure. Other work may be left to do. */
    public <R> R call(Address address, Command<?, R> command) {
        return await(engine.submit(address, command));
    }

    /** Runs until the future is done, letting time pass whenever there is nothing else to do. */
    public <R> R await(CompletableFuture<R> future) {
        return scheduler.await(future);
    }

    /** Runs one task of one thread, and returns false if there was none. */
    public boolean step() {
        return scheduler.step();
    }

    public void runUntilIdle() {
        scheduler.runUntilIdle();
    }

    /** Lets time pass in one jump, for both clocks, and runs whatever follows. */
    public void elapse(Duration duration) {
        runUntilIdle();
        scheduler.pass(duration.toMillis());
        runUntilIdle();
    }

    public void stepWallClock(Duration error) {
        wallClockErrorMillis += error.toMillis();
    }

    /** While held, no commit reaches the store. */
    public void holdCommits(boolean held) {
        process.committer().hold(held);
    }
}
