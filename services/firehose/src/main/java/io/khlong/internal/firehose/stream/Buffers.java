package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the buffers of one delivery stream: which one a record enters, and when each is sealed and attempted. */
final class Buffers {
    private static final int STEPS_PER_TURN = 256;
    private static final long MEMORY_CHECK_MILLIS = 1_000;
    private static final Failure TOO_MANY_PARTITIONS = new Failure(
            "DynamicPartitioning.ActivePartitionsLimitExceeded",
            "The number of active partitions has exceeded the limit of " + Partitions.MAX_ACTIVE + ".");

    final DeliveryTraffic traffic = new DeliveryTraffic();

    final DeliveryHistory history;

    private final DeliveryStream stream;
    private final Cache cache;
    private final Key states;
    private final Key logs;

    /** A buffer exists only while it holds records. */
    private final Map<BufferKey, Buffer> byRoute = new LinkedHashMap<>();

    /** The few that are not partitions. */
    private final Set<Buffer> plain = new LinkedHashSet<>();

    private final Partitions partitions = new Partitions();
    private final Set<Buffer> unsaved = new LinkedHashSet<>();

    /** The server had no memory for another partition. Until this many are left they go early, and processing waits. */
    private int crowdedAbove = Integer.MAX_VALUE;

    /** Processing also waits while all the server's streams together have too many partitions. */
    private long processingHeldUntil;

    /** Nothing is due before this. Zero has the next timer work it out afresh. */
    private long nextTimerAt;

    Buffers(DeliveryStream stream, Key space, Cache cache) {
        this.stream = stream;
        this.cache = cache;
        this.states = space.tag('b');
        this.logs = space.tag('l');
        this.history = new DeliveryHistory(space.tag('h'), cache);
    }

    void restore(StoreReader store) {
        history.restore(store);
        store.forEach(states, row -> {
            Buffer buffer =
                    Buffer.decode(logs, cache, row.key().partsAfter(states).number(), row.value());
            add(buffer);
            reschedule(buffer);
        });
    }

    long bytes() {
        return byRoute.values().stream().mapToLong(Buffer::bytes).sum();
    }

    long residentBytes() {
        return partitions.residentBytes();
    }

    /** Whether a source that can wait should, because space is short and what is here has yet to be delivered. */
    boolean mustNotGrow(Space.Level space) {
        return switch (space) {
            case AMPLE -> false;
            case LOW -> partitions.hasBatches() || plain.stream().anyMatch(Buffer::hasBatches);
            case CRITICAL -> !byRoute.isEmpty();
        };
    }

    /** Takes a record from the stream's source. */
    void accept(Turn turn, BufferedRecord record) {
        traffic.accepted(record);
        Plan plan = stream.definition.plan();
        append(turn, plan.uses(Lane.PROCESSING) ? BufferKey.PROCESSING : BufferKey.DESTINATION, record);
        if (plan.uses(Lane.BACKUP)) {
            append(turn, BufferKey.BACKUP, record);
        }
    }

    private void append(Turn turn, BufferKey route, BufferedRecord record) {
        Buffer buffer = byRoute.get(route);
        if (buffer == null) {
            if (route.isPartition() && !turn.tryReserveResident(Partitions.footprintOf(route))) {
                crowdedAbove = partitions.count() / 2;
            }
            buffer = Buffer.empty(logs, cache, turn.newId(), route);
            add(buffer);
        }
        buffer.append(turn, record, stream.definition);
        changed(buffer);
        nextTimerAt = Math.min(nextTimerAt, dueAt(buffer));
    }

    private void add(Buffer buffer) {
        byRoute.put(buffer.route, buffer);
        if (buffer.route.isPartition()) {
            partitions.added(buffer);

        } else {
            plain.add(buffer);
        }
    }

    private void remove(Buffer buffer) {
        byRoute.remove(buffer.route);
        if (!plain.remove(buffer)) {
            partitions.removed(buffer);
            crowdedAbove = partitions.count() > crowdedAbove ? crowdedAbove : Integer.MAX_VALUE;
        }
    }

    private void changed(Buffer buffer) {
        unsaved.add(buffer);
        reschedule(buffer);
    }

    private void reschedule(Buffer buffer) {
        if (buffer.route.isPartition()) {
            partitions.changed(buffer);
        }
    }

    /** Null if that attempt no longer counts. */
    @Nullable
    Buffer running(BufferKey route, long ticket) {
        Buffer buffer = byRoute.get(route);
        return buffer != null && buffer.isRunning(ticket) ? buffer : null;
    }

    void endAttempt(Turn turn, Buffer buffer, AttemptOutcome outcome, List<DeliveredObject> objects) {
        long before = buffer.unsettled();
        Failure givenUp = buffer.givenUp();
        List<Routed> routed = buffer.endAttempt(turn, outcome);
        long settled = before - buffer.unsettled();
        changed(buffer);
        if (buffer.route.isPartition()) {
            partitions.attemptEnded();
        }
        if (buffer.isEmpty()) {
            remove(buffer);
        }
        List<Routed> passedOn = new ArrayList<>(routed.size());
        for (Routed wanted : routed) {
            Routed actual = withinLimit(wanted, turn.now());
            append(turn, actual.route(), actual.record());
            passedOn.add(actual);
        }
        AttemptResult result = AttemptResult.of(buffer.route.lane(), settled, givenUp, passedOn, objects);
        traffic.attemptEnded(turn.now(), outcome, result);
        history.add(turn.now(), result);
        reconsider();
    }

    private Routed withinLimit(Routed routed, long now) {
        if (partitions.count() < Partitions.MAX_ACTIVE
                || !routed.route().isPartition()
                || byRoute.containsKey(routed.route())) {
            return routed;
        }
        return ErrorLine.route(
                "processing-failed", routed.record(), ErrorLine.describe(routed.record(), TOO_MANY_PARTITIONS, 1, now));
    }

    List<BufferStatus> statuses() {
        return byRoute.values().stream()
                .map(buffer -> buffer.status(sealsAt(buffer)))
                .toList();
    }

    Optional<Buffer> withId(long id) {
        return byRoute.values().stream().filter(buffer -> buffer.id == id).findFirst();
    }

    void planChanged() {
        byRoute.values().forEach(this::hurry);
    }

    /** Cuts short the waits before retries. */
    void retryNow(long now) {
        byRoute.values().stream().filter(buffer -> buffer.isWaitingToRetry(now)).forEach(this::hurry);
    }

    private void hurry(Buffer buffer) {
        buffer.hurry();
        reschedule(buffer);
        reconsider();
    }

    /** Seals what arrived by then, unless more of it is on its way, and says how far the delivery of it all has got. */
    Flush.State flush(Turn turn, long arrivedBy) {
        Flush.State state = stream.isReadingSourceUpTo(arrivedBy) ? Flush.State.UNDER_WAY : Flush.State.DONE;
        for (Buffer buffer : byRoute.values()) {
            if (buffer.hasOpenRecordsFrom(arrivedBy) && !expectsMore(buffer.route.lane(), arrivedBy)) {
                buffer.seal(turn, stream.definition);
                changed(buffer);
                reconsider();
            }
            if (buffer.holds(arrivedBy)) {
                boolean failing = buffer.isWaitingToRetry(turn.now());
                if (!failing || state == Flush.State.DONE) {
                    state = failing ? Flush.State.FAILING : Flush.State.UNDER_WAY;
                }
            }
        }
        return state;
    }

    void reconsider() {
        nextTimerAt = 0;
    }

    long nextTimerAt() {
        return nextTimerAt;
    }

    /** Each step stands on its own, so the turn may pause between any two. */
    void onTimer(Turn turn) {
        // Processing goes first, because the others may have to wait for it.
        Buffer processing = byRoute.get(BufferKey.PROCESSING);
        MemoryBudget memory = turn.lender().budget();
        boolean overdrawn = partitions.count() > 0 && memory.residentBytes() > memory.residentLimitBytes() / 4 * 5;
        processingHeldUntil = processing != null && overdrawn ? turn.now() + MEMORY_CHECK_MILLIS : 0;
        if (processing != null) {
            serve(turn, processing);
        }
        plain.forEach(buffer -> serve(turn, buffer));
        int steps = 0;
        while (steps++ < STEPS_PER_TURN
                && (seal(turn, partitions.nextToSeal()) || attempt(turn, partitions.nextToAttempt()))) {
            // Whatever is left over keeps the timer due.
        }
        nextTimerAt = Math.min(
                plain.stream().mapToLong(this::dueAt).min().orElse(Machine.NEVER),
                Math.min(sealsAt(partitions.nextToSeal()), nextAttemptAt(partitions.nextToAttempt())));
    }

    private void serve(Turn turn, Buffer buffer) {
        seal(turn, buffer);
        attempt(turn, buffer);
    }

    private boolean seal(Turn turn, @Nullable Buffer buffer) {
        if (buffer == null || sealsAt(buffer) > turn.now()) {
            return false;
        }
        buffer.seal(turn, stream.definition);
        changed(buffer);
        return true;
    }

    private boolean attempt(Turn turn, @Nullable Buffer buffer) {
        if (buffer == null
                || nextAttemptAt(buffer) > turn.now()
                || (buffer.route.isPartition() && !partitions.hasRoomForAttempt(turn))) {
            return false;
        }
        stream.dispatch(turn, buffer.beginAttempt(turn, stream.address(), stream.definition));
        if (buffer.route.isPartition()) {
            partitions.attemptBegan(turn);
            partitions.changed(buffer);
        }
        return true;
    }

    private long dueAt(Buffer buffer) {
        return Math.min(sealsAt(buffer), nextAttemptAt(buffer));
    }

    private long sealsAt(@Nullable Buffer buffer) {
        if (buffer == null) {
            return Machine.NEVER;
        }
        if (buffer.route.isPartition() && isCrowded()) {
            return buffer.sealsAt(0);
        }
        long time = buffer.sealsAt(
                stream.definition.plan().bufferingOf(buffer.route.lane()).millis());
        return time != Machine.NEVER && expectsMore(buffer.route.lane(), time) ? Machine.NEVER : time;
    }

    /** Records keep their age from buffer to buffer, so without this wait a backlog would arrive as many small batches. */
    private boolean expectsMore(Lane lane, long arrivedBy) {
        if (stream.isReadingSourceUpTo(arrivedBy)) {
            return true;
        }
        return switch (lane) {
            case PROCESSING, BACKUP -> false;
            case DESTINATION, ERRORS -> {
                Buffer processing = byRoute.get(BufferKey.PROCESSING);
                yield processing != null && !isCrowded() && processing.isPassingOn(arrivedBy);
            }
        };
    }

    private long nextAttemptAt(@Nullable Buffer buffer) {
        if (buffer == null) {
            return Machine.NEVER;
        }
        if (buffer.route.lane() != Lane.PROCESSING) {
            return buffer.nextAttemptAt();
        }
        return partitions.count() > crowdedAbove
                ? Machine.NEVER
                : Math.max(processingHeldUntil, buffer.nextAttemptAt());
    }

    private boolean isCrowded() {
        return partitions.count() > crowdedAbove || processingHeldUntil != 0;
    }

    void save(Writes writes) {
        unsaved.forEach(buffer -> buffer.save(writes, states.number(buffer.id)));
        unsaved.clear();
        history.save(writes);
    }

    /** Returns the memory of buffers whose keys the owner is deleting. */
    void release() {
        byRoute.values().forEach(Buffer::release);
        unsaved.forEach(Buffer::release);
        partitions.release();
        history.release();
    }
}
