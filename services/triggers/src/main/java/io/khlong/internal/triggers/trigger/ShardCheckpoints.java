package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.triggers.event.SkippedRange;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A stream trigger's stored progress in each shard, and which lanes have something to read. */
final class ShardCheckpoints {
    private static final int VERSION = 1;
    private static final long BYTES_PER_SHARD = 400;
    private static final long BYTES_PER_LANE = 200;

    private final Trigger trigger;
    private final Key streamKey;
    private final Key rows;

    /** A shard that is absent has been finished, unless it has yet to be seen. */
    private final Map<Integer, ShardProgress> unfinished = new TreeMap<>();

    private final Set<Integer> unsaved = new LinkedHashSet<>();
    private final Set<ShardLane> due = new LinkedHashSet<>();
    private final NavigableSet<ShardLane> asleep =
            new TreeSet<>(Comparator.comparingLong((ShardLane lane) -> lane.wakeAt)
                    .thenComparingInt(lane -> lane.shard.index)
                    .thenComparingInt(lane -> lane.number));

    private long streamId;
    private int firstUnseenShard;
    private boolean streamUnsaved;

    ShardCheckpoints(Trigger trigger) {
        this.trigger = trigger;
        this.streamKey = trigger.space.tag('s');
        this.rows = trigger.space.tag('c');
    }

    private int wantedLanes() {
        return requireNonNull(trigger.settings.stream()).lanes();
    }

    long streamId() {
        return streamId;
    }

    long residentBytes() {
        return unfinished.size() * (BYTES_PER_SHARD + wantedLanes() * BYTES_PER_LANE);
    }

    /** Starts after every record that the stream has, or before all of them. */
    void begin(ShardSource.Changes stream, boolean atLatest) {
        streamId = stream.streamId();
        for (ShardSource.Extent shard : stream.shards()) {
            long first = atLatest ? shard.end() : shard.start();
            add(new ShardProgress(shard.index(), first, first, wantedLanes()));
        }
    }

    private void add(ShardProgress shard) {
        unfinished.put(shard.index, shard);
        unsaved.add(shard.index);
        firstUnseenShard = shard.index + 1;
        streamUnsaved = true;
    }

    /** Takes in what the stream says of its shards. */
    void update(Turn turn, ShardSource.Changes stream) {
        if (stream.streamId() != streamId) {
            // The ARN now means a new stream, and all of its records are new.
            unsaved.addAll(unfinished.keySet());
            unfinished.clear();
            due.clear();
            asleep.clear();
            streamId = stream.streamId();
            firstUnseenShard = 0;
        }
        Set<ShardProgress> changed = new LinkedHashSet<>();
        for (ShardSource.Extent extent : stream.shards()) {
            for (int index = firstUnseenShard; index <= extent.index(); index++) {
                add(new ShardProgress(index, 0, 0, wantedLanes()));
            }
            ShardProgress shard = unfinished.get(extent.index());
            if (shard != null) {
                shard.end = extent.end();
                shard.open = extent.open();
                extent.parents().stream()
                        .map(unfinished::get)
                        .filter(Objects::nonNull)
                        .forEach(parent -> {
                            shard.parents.add(parent);
                            parent.children.add(shard);
                        });
                changed.add(shard);
            }
        }
        if (stream.whole()) {
            unfinished.values().stream()
                    .filter(shard -> shard.open && !changed.contains(shard))
                    .forEach(shard -> vanished(turn, shard));
        }
        review(stream.whole() ? List.copyOf(unfinished.values()) : changed);
    }

    /** The shard closed and expired unseen, so how many records it got is not known. */
    private void vanished(Turn turn, ShardProgress shard) {
        shard.open = false;
        if (shard.end <= shard.checkpoint()) {
            recordExpiry(turn, shard, 0);
        }
    }

    /** A lane's read has begun at {@code start}, which is past its checkpoint if records have gone. */
    void noteStart(Turn turn, ShardLane lane, long start, boolean expired) {
        ShardProgress shard = lane.shard;
        long missed = start - Math.max(lane.position, shard.accountedTo);
        if (expired && missed > 0) {
            recordExpiry(turn, shard, missed);
        }
        if (start > lane.position) {
            shard.accountedTo = Math.max(shard.accountedTo, start);
            lane.moveTo(start);
        }
    }

    private void recordExpiry(Turn turn, ShardProgress shard, long records) {
        SkippedRange range = new SkippedRange(
                turn.now(), ShardSource.shardId(shard.index), "", "", records, SkippedRange.EXPIRED, "", "");
        trigger.skipped.add(turn, range, new byte[0]);
    }

    /** False once its stream has been replaced. */
    boolean isCurrent(ShardLane lane) {
        return lane.shard.equals(unfinished.get(lane.shard.index));
    }

    /** Takes back a lane that was busy. */
    void release(ShardLane lane, boolean changed) {
        lane.busy = false;
        if (changed) {
            unsaved.add(lane.shard.index);
        }
        review(List.of(lane.shard));
    }

    /** Ends every pause and window, which are then worked out again. */
    void wakeAll() {
        asleep.forEach(due::add);
        asleep.clear();
        due.forEach(lane -> lane.wakeAt = 0);
    }

    private void review(Collection<ShardProgress> shards) {
        Deque<ShardProgress> rest = new ArrayDeque<>(shards);
        while (!rest.isEmpty()) {
            ShardProgress shard = rest.remove();
            if (!shard.parents.isEmpty() || !unfinished.containsKey(shard.index)) {
                continue;
            }
            if (!shard.open && shard.isIdleAt(shard.end)) {
                unfinished.remove(shard.index);
                unsaved.add(shard.index);
                shard.children.forEach(child -> child.parents.remove(shard));
                rest.addAll(shard.children);
            } else {
                schedule(shard);
            }
        }
    }

    private void schedule(ShardProgress shard) {
        if (shard.lanes.size() != wantedLanes() && shard.isIdleAt(shard.limit(wantedLanes()))) {
            shard.lanes.forEach(this::unschedule);
            shard.divide(wantedLanes(), shard.checkpoint());
            unsaved.add(shard.index);
        }
        long limit = shard.limit(wantedLanes());
        for (ShardLane lane : shard.lanes) {
            if (lane.busy || lane.position >= limit) {
                unschedule(lane);
            } else if (lane.wakeAt == 0
                    || shard.end >= lane.wakeAtEnd
                    || (!shard.open && lane.wakeAtEnd != Long.MAX_VALUE)) {
                asleep.remove(lane);
                due.add(lane);
            } else if (!due.contains(lane)) {
                asleep.add(lane);
            }
        }
    }

    private void unschedule(ShardLane lane) {
        due.remove(lane);
        asleep.remove(lane);
    }

    boolean hasDue(long now) {
        while (nextWakeAt() <= now) {
            due.add(requireNonNull(asleep.pollFirst()));
        }
        return !due.isEmpty();
    }

    /** The lane that has been due longest. */
    ShardLane nextDue() {
        return due.iterator().next();
    }

    /** The lane is then busy until it is released. */
    ShardLane takeDue() {
        ShardLane lane = nextDue();
        lane.neededBytes = 0;
        due.remove(lane);
        lane.busy = true;
        lane.wakeAt = 0;
        lane.wakeAtEnd = Long.MAX_VALUE;
        return lane;
    }

    long nextWakeAt() {
        return asleep.isEmpty() ? Machine.NEVER : asleep.first().wakeAt;
    }

    ShardSource.Measure measure(ShardSource.Reader reader, long notBefore) {
        Map<Integer, Long> positions = new HashMap<>();
        unfinished.forEach((index, shard) -> positions.put(index, shard.checkpoint()));
        return new ShardSource.Measure(reader, streamId, positions, firstUnseenShard, notBefore);
    }

    void restore(StoreReader store) {
        Decoder in = new Decoder(requireNonNull(store.get(streamKey)), VERSION);
        streamId = in.fixed();
        firstUnseenShard = in.integer();
        store.forEach(rows, row -> {
            ShardProgress shard = ShardProgress.decode(row.value());
            unfinished.put(shard.index, shard);
        });
    }

    void save(Writes writes) {
        if (streamUnsaved) {
            streamUnsaved = false;
            writes.put(
                    streamKey,
                    new Encoder(VERSION)
                            .fixed(streamId)
                            .number(firstUnseenShard)
                            .toBytes());
        }
        for (int index : unsaved) {
            ShardProgress shard = unfinished.get(index);
            if (shard == null) {
                writes.delete(rows.number(index));
            } else {
                writes.put(rows.number(index), shard.encode());
            }
        }
        unsaved.clear();
    }
}
