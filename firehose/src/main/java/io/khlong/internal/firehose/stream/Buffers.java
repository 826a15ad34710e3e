package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the buffers of one delivery stream: which one a record enters, and when each is sealed and attempted. */
final class Buffers {
    /** With this many buffers, processing waits and partitions are delivered early, until there are fewer. */
    static final int CROWDED = 1_000;

    private static final int MAX_RUNNING_PARTITIONS = 8;

    final Traffic traffic = new Traffic();

    private final DeliveryStream stream;
    private final Cache cache;
    private final Key states;
    private final Key logs;

    /** A buffer exists only while it holds records. Those that have waited longest for an attempt come first. */
    private final Map<Route, Buffer> byRoute = new LinkedHashMap<>();

    private final Set<Buffer> unsaved = new LinkedHashSet<>();
    private int runningPartitions;

    /** Nothing is due before this. Zero has the next timer work it out afresh. */
    private long nextTimerAt;

    Buffers(DeliveryStream stream, Key space, Cache cache) {
        this.stream = stream;
        this.cache = cache;
        this.states = space.tag('b');
        this.logs = space.tag('l');
    }

    void restore(StoreReader store) {
        store.forEach(states, row -> {
            Buffer buffer =
                    Buffer.decode(logs, cache, row.key().partsAfter(states).number(), row.value());
            byRoute.put(buffer.route, buffer);
        });
    }

    /** Takes a record from the stream's source. */
    void accept(Turn turn, StreamRecord record) {
        traffic.accepted(record);
        Plan plan = stream.definition.plan();
        append(turn, plan.uses(Lane.PROCESSING) ? Route.PROCESSING : Route.DESTINATION, record);
        if (plan.uses(Lane.BACKUP)) {
            append(turn, Route.BACKUP, record);
        }
    }

    private void append(Turn turn, Route route, StreamRecord record) {
        Buffer buffer = byRoute.get(route);
        if (buffer == null) {
            buffer = Buffer.empty(logs, cache, turn.newId(), route);
            byRoute.put(route, buffer);
        }
        buffer.append(turn, record, stream.definition);
        unsaved.add(buffer);
        nextTimerAt = Math.min(nextTimerAt, dueAt(buffer));
    }

    /** Null if that attempt no longer counts. */
    @Nullable
    Buffer running(Route route, long ticket) {
        Buffer buffer = byRoute.get(route);
        return buffer != null && buffer.isRunning(ticket) ? buffer : null;
    }

    void endAttempt(Turn turn, Buffer buffer, Outcome outcome) {
        long before = buffer.unsettled();
        boolean givenUp = buffer.hasGivenUp();
        List<Routed> passedOn = buffer.endAttempt(turn, outcome);
        traffic.attemptEnded(turn.now(), buffer.route.lane(), outcome, before - buffer.unsettled(), givenUp, passedOn);
        unsaved.add(buffer);
        if (buffer.route.isPartition()) {
            runningPartitions--;
        }
        if (buffer.isEmpty()) {
            byRoute.remove(buffer.route);
        }
        passedOn.forEach(routed -> append(turn, routed.route(), routed.record()));
        reconsider();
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
        byRoute.values().forEach(Buffer::hurry);
        reconsider();
    }

    /** Cuts short the waits before retries. */
    void retryNow(long now) {
        byRoute.values().stream().filter(buffer -> buffer.isWaitingToRetry(now)).forEach(Buffer::hurry);
        reconsider();
    }

    /** Seals what arrived by then, unless more of it is on its way, and says how far the delivery of it all has got. */
    Flush.State flush(Turn turn, long arrivedBy) {
        Flush.State state = stream.isReadingSourceUpTo(arrivedBy) ? Flush.State.UNDER_WAY : Flush.State.DONE;
        for (Buffer buffer : byRoute.values()) {
            if (buffer.hasOpenRecordsFrom(arrivedBy) && !expectsMore(buffer.route.lane(), arrivedBy)) {
                buffer.seal(turn, stream.definition);
                unsaved.add(buffer);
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
        Buffer processing = byRoute.get(Route.PROCESSING);
        if (processing != null) {
            serve(turn, processing);
        }
        List.copyOf(byRoute.values()).forEach(buffer -> serve(turn, buffer));
        nextTimerAt = byRoute.values().stream().mapToLong(this::dueAt).min().orElse(Machine.NEVER);
    }

    private void serve(Turn turn, Buffer buffer) {
        if (sealsAt(buffer) <= turn.now()) {
            buffer.seal(turn, stream.definition);
            unsaved.add(buffer);
        }
        if (nextAttemptAt(buffer) <= turn.now()) {
            stream.dispatch(turn, buffer.beginAttempt(turn, stream.address(), stream.definition));
            if (buffer.route.isPartition()) {
                runningPartitions++;
                byRoute.remove(buffer.route);
                byRoute.put(buffer.route, buffer);
            }
        }
    }

    private long dueAt(Buffer buffer) {
        return Math.min(sealsAt(buffer), nextAttemptAt(buffer));
    }

    private long sealsAt(Buffer buffer) {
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
                Buffer processing = byRoute.get(Route.PROCESSING);
                yield processing != null && !isCrowded() && processing.isPassingOn(arrivedBy);
            }
        };
    }

    private long nextAttemptAt(Buffer buffer) {
        boolean mustWait = buffer.route.isPartition()
                ? runningPartitions >= MAX_RUNNING_PARTITIONS
                : buffer.route.lane() == Lane.PROCESSING && isCrowded();
        return mustWait ? Machine.NEVER : buffer.nextAttemptAt();
    }

    private boolean isCrowded() {
        return byRoute.size() >= CROWDED;
    }

    void save(Writes writes) {
        unsaved.forEach(buffer -> buffer.save(writes, states.number(buffer.id)));
        unsaved.clear();
    }

    /** Returns the memory of buffers whose keys the owner is deleting. */
    void release() {
        byRoute.values().forEach(Buffer::release);
        unsaved.forEach(Buffer::release);
    }
}
