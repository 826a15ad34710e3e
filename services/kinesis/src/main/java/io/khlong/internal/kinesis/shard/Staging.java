package io.khlong.internal.kinesis.shard;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.record.StreamRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides when a stream's changed shards are saved. A put to many shards would cost a write for each, so its records are
 * first stored together, in one row for the commit. They wait in memory, and the shards that have waited longest are saved
 * with what they have gathered. A row goes once all of its records have been, and a restore appends those that have not.
 */
public final class Staging implements StatePart {
    private static final int VERSION = 1;
    private static final int FEWEST_SHARDS = 32;

    /** A record of this size is worth a write of its own. */
    private static final int LARGE_RECORD_BYTES = 2 << 10;

    private static final long MOST_BYTES_PER_SHARD = 8 << 10;
    private static final long RECORD_OVERHEAD_BYTES = 32;
    private static final long SHARD_OVERHEAD_BYTES = 250;
    private static final long LONGEST_WAIT_MILLIS = 1_000;
    private static final long BYTES_PER_TIMER = 1 << 20;

    /** One shard that waits keeps all later rows, and a restore has to read them. */
    private static final int ROW_BYTES_PER_RESERVED = 4;

    private record Arrival(Shard shard, long position, byte[] record) {}

    /** The changed shards among those whose bounds share a row. */
    private static final class Group {
        final int number;
        final long firstRow;
        final long stagedBefore;
        final List<Shard> shards = new ArrayList<>();
        long bytes;
        long dueAt = Machine.NEVER;

        Group(int number, long firstRow, long stagedBefore) {
            this.stagedBefore = stagedBefore;
            this.number = number;
            this.firstRow = firstRow;
        }
    }

    private final Shards shards;
    private final Key space;
    private final Reservation memory = new Reservation(MemoryBudget.Use.STAGING);

    /** By number, oldest first. */
    private final Map<Integer, Group> groups = new LinkedHashMap<>();

    /** In the order of their keys, in which a store takes them faster. */
    private final Set<Group> toSave = new TreeSet<>(Comparator.comparingInt(group -> group.number));

    private List<Arrival> unstaged = new ArrayList<>();
    private long firstRow;
    private long nextRow;
    private long stagedBytes;
    private long waitingBytes;
    private long reservedBytes;
    private long resumeAt;
    private boolean hasHead;

    Staging(Shards shards, Key space) {
        this.shards = shards;
        this.space = space;
    }

    /** The shards must have been restored. A trial needs no records, and could not rely on the rows. */
    @Override
    public void restore(StoreReader store) {
        byte[] head = store.isInUseElsewhere() ? null : store.get(space);
        if (head == null) {
            return;
        }
        hasHead = true;
        firstRow = new Decoder(head, VERSION).number();
        nextRow = firstRow;
        for (Key from = space.number(firstRow); from != null; ) {
            Scan scan = store.scan(from, space.prefixEnd(), 1024, 1 << 20);
            for (Scan.Row row : scan.rows()) {
                check(row.key().equals(space.number(nextRow)), "no staged row is missing");
                appendUnsaved(new Decoder(row.value(), VERSION));
                // They have their row already.
                unstaged.clear();
                nextRow++;
            }
            from = scan.resumeAt();
        }
    }

    private void appendUnsaved(Decoder in) {
        for (int left = in.integer(); left > 0; left--) {
            Shard unlessExpired = shards.find(in.integer());
            long position = in.number();
            ByteSlice record = in.slice();
            if (unlessExpired != null && position >= unlessExpired.end()) {
                check(position == unlessExpired.end(), "staged records follow those of their shard");
                shards.append(unlessExpired, record.toBytes(), StreamRecord.arrivalOf(record));
            }
        }
    }

    /** Comes after a turn's appends. Records wait only in memory that has been reserved. */
    public void reserve(Turn turn) {
        long wanted = Math.min(waitingBytes, shards.openCount() * MOST_BYTES_PER_SHARD) - reservedBytes;
        if (shards.openCount() >= FEWEST_SHARDS && wanted > 0 && memory.tryEnsure(turn, wanted)) {
            memory.use(turn, wanted);
            reservedBytes += wanted;
        }
    }

    void appended(Shard shard, long position, byte[] record, long now) {
        Group group = hold(shard, record.length + RECORD_OVERHEAD_BYTES);
        group.dueAt = Math.min(group.dueAt, now + LONGEST_WAIT_MILLIS);
        unstaged.add(new Arrival(shard, position, record));
        if (record.length >= LARGE_RECORD_BYTES) {
            toSave.add(group);
        }
    }

    /** For any change but an append. A restore could not repeat it, so the shard is saved in this commit. */
    void changed(Shard shard) {
        toSave.add(hold(shard, 0));
    }

    private Group hold(Shard shard, long recordBytes) {
        int number = shard.info.index() / Shards.BOUNDS_PER_ROW;
        Group group = groups.get(number);
        if (group == null) {
            group = new Group(number, nextRow, stagedBytes);
            groups.put(number, group);
        }
        long bytes = recordBytes;
        if (!shard.unsaved) {
            shard.unsaved = true;
            group.shards.add(shard);
            bytes += SHARD_OVERHEAD_BYTES;
        }
        group.bytes += bytes;
        waitingBytes += bytes;
        return group;
    }

    @Override
    public long nextTimerAt() {
        return groups.isEmpty() ? Machine.NEVER : Math.max(oldest().dueAt, resumeAt);
    }

    /** It saves a part, and lets commands in before the next, since they wait while a timer is due. */
    @Override
    public void onTimer(Turn turn) {
        if (nextTimerAt() <= turn.now()) {
            saveDownTo(Math.min(reservedBytes, waitingBytes - BYTES_PER_TIMER), turn);
            resumeAt = turn.now() + 1;
        }
    }

    @Override
    public void save(Writes writes) {
        if (!groups.isEmpty()) {
            saveDownTo(reservedBytes, writes);
        }
    }

    private void saveDownTo(long bytes, Writes writes) {
        toSave.forEach(this::forget);
        while (!groups.isEmpty()
                && (waitingBytes > bytes || stagedBytes - oldest().stagedBefore > ROW_BYTES_PER_RESERVED * bytes)) {
            toSave.add(forget(oldest()));
        }
        if (reservedBytes > waitingBytes) {
            memory.release(reservedBytes - waitingBytes);
            reservedBytes = waitingBytes;
        }
        toSave.forEach(group -> saveLogs(group, writes));
        toSave.forEach(group -> shards.saveBounds(writes, group.number));
        toSave.clear();
        stage(writes);
        deleteRowsBelow(groups.isEmpty() ? nextRow : oldest().firstRow, writes);
    }

    private Group forget(Group group) {
        groups.remove(group.number);
        waitingBytes -= group.bytes;
        return group;
    }

    private static void saveLogs(Group group, Writes writes) {
        group.shards.sort(Comparator.comparingInt(shard -> shard.info.index()));
        for (Shard shard : group.shards) {
            shard.unsaved = false;
            shard.log.save(writes);
        }
    }

    private void stage(Writes writes) {
        List<Arrival> arrivals = unstaged;
        unstaged = new ArrayList<>();
        arrivals.removeIf(arrival -> !arrival.shard.unsaved);
        if (arrivals.isEmpty()) {
            return;
        }
        int size = 1 + Encoder.sizeOfNumber(arrivals.size());
        for (Arrival arrival : arrivals) {
            arrival.shard.log.saveIndex(writes);
            size += Encoder.sizeOfNumber(arrival.shard.info.index())
                    + Encoder.sizeOfNumber(arrival.position)
                    + Encoder.sizeOfBytes(arrival.record.length);
        }
        stagedBytes += size;
        if (!hasHead) {
            saveHead(writes);
        }
        Encoder row = new Encoder(VERSION, size)
                .list(
                        arrivals,
                        (arrival, out) -> out.number(arrival.shard.info.index())
                                .number(arrival.position)
                                .bytes(arrival.record));
        writes.put(space.number(nextRow++), row.toBytes());
    }

    private void deleteRowsBelow(long row, Writes writes) {
        if (firstRow < row) {
            while (firstRow < row) {
                writes.delete(space.number(firstRow++));
            }
            saveHead(writes);
        }
    }

    /** The head names the first row, so that a restore need not step over deleted ones. */
    private void saveHead(Writes writes) {
        hasHead = true;
        writes.put(space, new Encoder(VERSION).number(firstRow).toBytes());
    }

    private Group oldest() {
        return groups.values().iterator().next();
    }

    /** Returns the memory of a stream whose keys are being deleted. */
    void release() {
        memory.releaseAll();
    }
}
