package io.khlong.internal.kinesis.shard;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.kinesis.record.SequenceNumbers;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kit.RecentReaders;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One shard: its records, its readers and its place among the others. Only {@link Shards} changes it. */
public final class Shard {
    /** Woken when a record arrives or the shard closes. */
    public final WaitList readers = new WaitList();

    public final SequenceNumbers numbers;
    public final String id;
    public final StreamTraffic traffic;

    /** How far its recent readers have got. */
    public final RecentReaders positions;

    final ShardLog log;
    final ShardLoad heat = new ShardLoad();
    final List<Shard> children = new ArrayList<>(0);
    ShardInfo info;
    boolean unsaved;

    /** The value of {@link Shards#changes} when it last grew, opened or closed. */
    long changedAt;

    private @Nullable ShardQuota quota;

    Shard(ShardInfo info, SequenceNumbers numbers, ShardLog log, StreamTraffic ofStream, Cache cache) {
        this.positions = new RecentReaders(cache);
        this.traffic = new StreamTraffic(ofStream);
        this.info = info;
        this.id = info.id();
        this.numbers = numbers;
        this.log = log;
    }

    /** Made on first use: it is a fifth of a shard's memory, and most servers enforce no quotas. */
    public ShardQuota quota() {
        if (quota == null) {
            quota = new ShardQuota();
        }
        return quota;
    }

    public long storedBytes() {
        return log.storedBytes();
    }

    public ShardInfo info() {
        return info;
    }

    /** The position of the first record that is still stored. */
    public long start() {
        return log.start();
    }

    /** The position that the next record will get. */
    public long end() {
        return log.end();
    }

    /** The position of the first record that arrived at or after a time that is not before the horizon. It may pause. */
    public long seek(Turn turn, long time) {
        return log.seek(turn, time);
    }

    /**
     * Reads on from a position, leaving out what arrived before the horizon. The page holds at least one record if there
     * is any, unless a limit is zero or less. It may pause the turn, and changes nothing.
     */
    public RecordPage read(Turn turn, long position, long horizon, int maxRecords, long maxBytes) {
        long from = log.skipExpired(turn, position, horizon);
        List<ByteSlice> stored = maxBytes > 0 ? log.read(turn, from, maxRecords, maxBytes) : List.of();
        List<StreamRecord> records = new ArrayList<>(stored.size());
        long next = from;
        long bytes = 0;
        for (ByteSlice record : stored) {
            records.add(StreamRecord.decode(id, numbers.ofRecord(next++), record));
            bytes += record.length();
        }
        if (next < log.end()) {
            long reached = log.arrivalAt(turn, Math.max(from, next - 1));
            return new RecordPage(records, next, bytes, Math.max(1, turn.now() - reached), List.of());
        }
        return new RecordPage(
                records,
                next,
                bytes,
                0,
                info.isOpen() ? List.of() : children.stream().map(Shard::info).toList());
    }

    /** A record that has not expired. It may pause the turn. */
    public StreamRecord recordAt(Turn turn, long position) {
        return StreamRecord.decode(id, numbers.ofRecord(position), log.get(turn, position));
    }

    /** Once the horizon is past this time, retention has work to do here. */
    long expiryStartsAfter() {
        return Math.min(log.firstSegmentEndsBy(), info.closedAt());
    }
}
