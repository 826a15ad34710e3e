package io.khlong.internal.kinesis.shard;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.codec.Slice;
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

    private record Arrival(Shard shard, long position, byte[] record) {}

    /** The changed shards among those whose bounds share a row. */
    private static final class Group {
        final int number;
        final long firstRow;
        final long since;
        final List<Shard> shards = new ArrayList<>();
        long bytes;

        Group(int number, long firstRow, long since) {
            this.number = number;
            this.firstRow = firstRow;
            this.since = since;
        }
    }

    private final Shards shards;
    private final Key space;
    private final Reservation memory = new Reservation(MemoryBudget.Use.STAGING);

    /** By number, oldest first. */
    private final Map<Integer, Group> groups = new LinkedHashMap<>();

    private List<Arrival> unstaged = new ArrayList<>();
    private long firstRow;
    private long nextRow;
    private long waitingBytes;
    private long reservedBytes;
    private boolean saveAll;

    Staging(Shards shards, Key space) {
        this.shards = shards;
        this.space = space;
    }

    /** The shards must have been restored. Nothing is reserved, so the next save stores them all. */
    @Override
    public void restore(StoreReader store) {
        byte[] head = store.get(space);
        if (head == null) {
            return;
        }
        firstRow = new Decoder(head, VERSION).number();
        nextRow = firstRow;
        for (Key from = space.number(firstRow); from != null; ) {
            Scan scan = store.scan(from, space.prefixEnd(), 1024, 1 << 20);
            for (Scan.Row row : scan.rows()) {
                appendUnsaved(new Decoder(row.value(), VERSION));
                nextRow++;
                unstaged.clear();
            }
            from = scan.resumeAt();
        }
    }

    private void appendUnsaved(Decoder in) {
        for (int left = in.integer(); left > 0; left--) {
            Shard shard = requireNonNull(shards.find(in.integer()), "The store has lost a shard");
            long position = in.number();
            Slice record = in.slice();
            check(position <= shard.end(), "staged records follow those of their shard");
            if (position == shard.end()) {
                shards.append(shard, record.toBytes(), StreamRecord.arrivalOf(record));
            }
        }
    }

    /** Comes after a turn's appends, which are otherwise saved by shard at once. */
    public void reserve(Turn turn) {
        long wanted = Math.min(waitingBytes, shards.openCount() * MOST_BYTES_PER_SHARD) - reservedBytes;
        if (shards.openCount() >= FEWEST_SHARDS && !saveAll && wanted > 0 && memory.tryEnsure(turn, wanted)) {
            memory.use(turn, wanted);
            reservedBytes += wanted;
        }
    }

    void appended(Shard shard, long position, byte[] record, long now) {
        hold(shard, record.length + RECORD_OVERHEAD_BYTES, now);
        unstaged.add(new Arrival(shard, position, record));
        saveAll |= record.length >= LARGE_RECORD_BYTES;
    }

    /** For any change but an append. A restore could not repeat it. */
    void changed(Shard shard) {
        hold(shard, 0, 0);
        saveAll = true;
    }

    private void hold(Shard shard, long recordBytes, long now) {
        int number = shard.info.index() / Shards.BOUNDS_PER_ROW;
        Group group = groups.get(number);
        if (group == null) {
            group = new Group(number, nextRow, now);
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
    }

    @Override
    public long nextTimerAt() {
        return groups.isEmpty() ? Machine.NEVER : oldest().since + LONGEST_WAIT_MILLIS;
    }

    @Override
    public void onTimer(Turn turn) {
        if (nextTimerAt() <= turn.now()) {
            releaseTo(Math.max(0, Math.min(reservedBytes, waitingBytes) - BYTES_PER_TIMER));
            save(turn);
        }
    }

    @Override
    public void save(Writes writes) {
        if (groups.isEmpty()) {
            return;
        }
        List<Group> due = new ArrayList<>();
        while (waitingBytes > (saveAll ? 0 : reservedBytes)) {
            Group group = requireNonNull(groups.remove(oldest().number));
            waitingBytes -= group.bytes;
            due.add(group);
        }
        saveAll = false;
        releaseTo(waitingBytes);
        // A store takes keys faster in their order.
        due.sort(Comparator.comparingInt(group -> group.number));
        due.forEach(group -> saveLogs(group, writes));
        due.forEach(group -> shards.saveBounds(writes, group.number));
        stage(writes);
        deleteRowsBelow(groups.isEmpty() ? nextRow : oldest().firstRow, writes);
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
        if (nextRow == 0) {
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

    private void saveHead(Writes writes) {
        writes.put(space, new Encoder(VERSION).number(firstRow).toBytes());
    }

    private Group oldest() {
        return groups.values().iterator().next();
    }

    private void releaseTo(long bytes) {
        if (reservedBytes > bytes) {
            memory.release(reservedBytes - bytes);
            reservedBytes = bytes;
        }
    }

    /** Returns the memory of a stream whose keys are being deleted. */
    void release() {
        memory.releaseAll();
    }
}
