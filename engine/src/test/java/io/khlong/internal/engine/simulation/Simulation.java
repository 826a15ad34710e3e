package io.khlong.internal.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Loop;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * The real engine on simulated threads, time and store. The seed decides how the threads interleave. A machine that
 * throws, which the engine would survive by reloading it, fails the test.
 */
public final class Simulation {
    public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** So small that everything is evicted at each commit, and every read path is used. */
    public static final long NO_CACHE = 2;

    public static final long LARGE_CACHE = 256 << 20;

    private static final Logger ENGINE_LOG = Logger.getLogger("io.khlong.internal.engine");
    private static final List<Throwable> BUGS = new ArrayList<>();

    static {
        ENGINE_LOG.setUseParentHandlers(false);
        ENGINE_LOG.addHandler(new Handler() {
            @Override
            public void publish(LogRecord entry) {
                Throwable cause = entry.getThrown();
                if (cause != null && !(cause instanceof FaultyStore.Injected) && !(cause instanceof StoreException)) {
                    BUGS.add(new AssertionError(entry.getMessage(), cause));
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    private record Scheduled(long at, long order, SimulatedThread thread, Runnable task) {}

    private final SplittableRandom random;
    private final long cacheBytes;
    private final List<MachineKind> kinds;
    private final FaultyStore store = new FaultyStore();
    private final NavigableSet<Scheduled> scheduled =
            new TreeSet<>(Comparator.comparingLong(Scheduled::at).thenComparingLong(Scheduled::order));
    private final List<SimulatedThread> threads = new ArrayList<>();
    private SimulatedThread committer;
    private SimulatedThread running;
    private Engine engine;
    private long elapsedMillis;
    private long wallClockErrorMillis;
    private long nextOrder;

    public Simulation(long seed, long cacheBytes, MachineKind... kinds) {
        this.random = new SplittableRandom(seed);
        this.cacheBytes = cacheBytes;
        this.kinds = List.of(kinds);
        BUGS.clear();
        crashAndRestart();
    }

    public Engine engine() {
        return engine;
    }

    public FaultyStore store() {
        return store;
    }

    /** Drops everything but the store, as {@code kill -9} would. Calls in progress are never answered. */
    public void crashAndRestart() {
        threads.clear();
        scheduled.clear();
        store.failNextCommit(null);
        List<Loop> loops = List.of(new SimulatedThread(), new SimulatedThread());
        committer = new SimulatedThread();
        InstantSource wallClock = () -> START.plusMillis(elapsedMillis + wallClockErrorMillis);
        Platform platform = new Platform(loops, committer, new SimulatedThread(), wallClock, random::split, cacheBytes);
        engine = Engine.open(store, platform, kinds);
        await(engine.start());
    }

    /** Runs a command to its reply, and throws its failure. Other work may be left to do. */
    public <R> R call(Address address, Command<?, R> command) {
        return await(engine.submit(address, command));
    }

    /** Runs until the future is done, letting time pass whenever there is nothing else to do. */
    public <R> R await(CompletableFuture<R> future) {
        while (!future.isDone()) {
            if (!step()) {
                assertThat(scheduled)
                        .as("something that could complete the future")
                        .isNotEmpty();
                moveTimeTo(scheduled.first().at());
            }
        }
        try {
            return future.join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    /** Runs one task of one thread, and returns false if there was none. */
    public boolean step() {
        List<SimulatedThread> busy = threads.stream()
                .filter(thread -> !thread.tasks.isEmpty() && !thread.held)
                .toList();
        if (busy.isEmpty()) {
            return false;
        }
        running = busy.get(random.nextInt(busy.size()));
        running.tasks.remove().run();
        running = null;
        if (!BUGS.isEmpty()) {
            throw new AssertionError(BUGS.remove(0));
        }
        return true;
    }

    public void runUntilIdle() {
        while (step()) {
            // Time stands still.
        }
    }

    /** Lets time pass in one jump, for both clocks, and runs whatever follows. */
    public void elapse(Duration duration) {
        runUntilIdle();
        moveTimeTo(elapsedMillis + duration.toMillis());
        runUntilIdle();
    }

    public void stepWallClock(Duration error) {
        wallClockErrorMillis += error.toMillis();
    }

    /** While held, no commit reaches the store. */
    public void holdCommits(boolean held) {
        committer.held = held;
    }

    private void moveTimeTo(long millis) {
        elapsedMillis = Math.max(elapsedMillis, millis);
        while (!scheduled.isEmpty() && scheduled.first().at() <= elapsedMillis) {
            Scheduled due = scheduled.pollFirst();
            due.thread().execute(due.task());
        }
    }

    private final class SimulatedThread implements Loop {
        private final Deque<Runnable> tasks = new ArrayDeque<>();
        private boolean held;

        SimulatedThread() {
            threads.add(this);
        }

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public boolean inLoop() {
            return running == this;
        }

        @Override
        public Runnable schedule(Runnable task, long delayMillis) {
            AtomicBoolean cancelled = new AtomicBoolean();
            Scheduled entry = new Scheduled(elapsedMillis + delayMillis, nextOrder++, this, () -> {
                if (!cancelled.get()) {
                    task.run();
                }
            });
            scheduled.add(entry);
            moveTimeTo(elapsedMillis);
            return () -> {
                cancelled.set(true);
                scheduled.remove(entry);
            };
        }

        @Override
        public long monotonicMillis() {
            return elapsedMillis;
        }
    }
}
