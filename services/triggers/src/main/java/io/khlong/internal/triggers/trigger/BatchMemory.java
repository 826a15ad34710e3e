package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.memory.MemoryPool;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.settings.TriggerSettings;
import org.jspecify.annotations.Nullable;

/**
 * What one trigger's batches borrow from the server's budget: a connection each until the function answers, and room
 * for the records only until they have been sent. So a function that hangs holds next to nothing.
 */
final class BatchMemory {
    /** A batch that fits this is asked for first, so that thousands of quiet triggers reserve little. */
    private static final long SMALLEST_ROOM_BYTES = 4 << 10;

    /** A larger event is written in blocks of this size. */
    private static final long BLOCK_BYTES = 64 << 10;

    private static final long LARGE_ROOM_BYTES = 256 << 10;

    /** What is kept of each record until the reply: its receipt or position, and its id. */
    private static final long BYTES_PER_SENT_RECORD = 200;

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    private static final String SUSPECTS = "triggers without an answer";

    private final TriggerDriver driver;
    private final Reservation connections = new Reservation(MemoryBudget.Use.INVOCATIONS);
    private final Reservation smallEvents = new Reservation(MemoryBudget.Use.EVENTS);
    private final Reservation largeEvents = new Reservation(MemoryBudget.Use.LARGE_EVENTS);

    /** Where the next batch is waiting for room. It stays there, so that no grant is left unused. */
    private @Nullable Reservation awaited;

    private int openBatches;
    private long roomBytes = SMALLEST_ROOM_BYTES;

    /** A connection that is held for the next batch while that waits for room. */
    private long spareBytes;

    private long retryAt = Machine.NEVER;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private boolean answered;
    private boolean timedOut;

    /** One batch's part. */
    final class Loan {
        /** How large an event it has room for. */
        final long room;

        private final Reservation events;
        private long connectionBytes;
        private long eventBytes;

        private Loan(long room, long connectionBytes, Reservation events, long eventBytes) {
            this.events = events;
            this.room = room;
            this.connectionBytes = connectionBytes;
            this.eventBytes = eventBytes;
        }

        /** The batch has been read. The next is expected to be about as large. */
        void filled(Turn turn, int records, long jsonBytes) {
            roomBytes = Math.max(SMALLEST_ROOM_BYTES, Math.max(withMargin(jsonBytes), roomBytes / 2));
            connections.use(turn, records * BYTES_PER_SENT_RECORD);
            connectionBytes += records * BYTES_PER_SENT_RECORD;
        }

        void sent() {
            events.release(eventBytes);
            eventBytes = 0;
        }

        void end() {
            sent();
            connections.release(connectionBytes);
            openBatches--;
        }
    }

    BatchMemory(TriggerDriver driver) {
        this.driver = driver;
    }

    int openBatches() {
        return openBatches;
    }

    /** When it is worth asking again after a refusal. */
    long retryAt() {
        return connections.isWaiting() || (awaited != null && awaited.isWaiting()) ? Machine.NEVER : retryAt;
    }

    /** Null if the batch has to wait. */
    @Nullable
    Loan tryBorrow(Turn turn, TriggerSettings settings) {
        retryAt = 0;
        Reservation events = roomBytes > LARGE_ROOM_BYTES ? largeEvents : requireNonNullElse(awaited, smallEvents);
        awaited = events;
        events.setEndpoint(settings.target());
        // The records are held as they were read, and as JSON.
        long eventBytes = 2 * roomBytes + (roomBytes > SMALLEST_ROOM_BYTES ? BLOCK_BYTES : 0);
        if ((spareBytes == 0 && !tryHoldConnection(turn, settings)) || !events.ensure(turn, eventBytes)) {
            return null;
        }
        awaited = null;
        events.use(turn, eventBytes);
        Loan loan = new Loan(roomBytes, spareBytes, events, eventBytes);
        spareBytes = 0;
        openBatches++;
        retryAt = Machine.NEVER;
        return loan;
    }

    private boolean tryHoldConnection(Turn turn, TriggerSettings settings) {
        MemoryBudget budget = turn.lender().budget();
        MemoryPool pool = budget.pool(MemoryBudget.Use.INVOCATIONS);
        long bytes = budget.callBytes(settings.target().startsWith("https:"));
        double fullness = (double) pool.usedBytes() / pool.limitBytes();
        connections.setEndpoint(endpointOf(settings, fullness));
        if (openBatches == 0) {
            if (!connections.ensure(turn, bytes)) {
                return false;
            }
        } else if (fullness > (answered && !timedOut ? 0.9 : 0.5) || !connections.tryEnsure(turn, bytes)) {
            // Further calls never wait in line, where they would stand before other triggers' first.
            retryAt = turn.now() + pauseMillis;
            pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
            return false;
        }
        connections.use(turn, bytes);
        spareBytes = bytes;
        pauseMillis = FIRST_PAUSE_MILLIS;
        return true;
    }

    /**
     * The pool limits what one endpoint holds. As it fills, triggers that have yet to get an answer are counted by
     * their server, and then all as one with those that time out. So they leave room for the triggers that work.
     */
    private String endpointOf(TriggerSettings settings, double fullness) {
        if (timedOut || (!answered && fullness > 0.95)) {
            return SUSPECTS;
        }
        return !answered && fullness > 0.5 ? driver.serverOf(settings) : settings.target();
    }

    /** The source had a larger batch than there was room for. */
    void expect(long jsonBytes) {
        roomBytes = Math.max(roomBytes, withMargin(jsonBytes));
    }

    private static long withMargin(long jsonBytes) {
        return Math.max(jsonBytes, Math.min(jsonBytes + jsonBytes / 4, TriggerSettings.MAX_EVENT_BYTES));
    }

    void note(BatchResult.Kind kind) {
        if (kind != BatchResult.Kind.NOT_NEEDED && kind != BatchResult.Kind.SKIPPED) {
            timedOut = kind == BatchResult.Kind.TIMED_OUT || kind == BatchResult.Kind.NOT_READ;
            answered |= !timedOut;
        }
    }

    /** For when no further batch is wanted now. */
    void stopAsking() {
        retryAt = Machine.NEVER;
        connections.release(spareBytes);
        spareBytes = 0;
        if (openBatches == 0) {
            releaseAll();
        }
    }

    void releaseAll() {
        connections.releaseAll();
        smallEvents.releaseAll();
        largeEvents.releaseAll();
        awaited = null;
    }
}
