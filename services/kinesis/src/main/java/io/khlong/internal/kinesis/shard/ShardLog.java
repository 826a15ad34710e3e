package io.khlong.internal.kinesis.shard;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.kinesis.record.StreamRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * A shard's records, found by position or by arrival time. The log is cut into short segments, and each full one has a
 * row in a time index. So a seek reads one row and one segment, and retention drops whole segments without reading them.
 */
final class ShardLog {
    private static final int VERSION = 2;
    private static final int SEGMENT_BYTES = 256 << 10;
    private static final int SEGMENT_RECORDS = 2048;

    /** Also the longest that an expired record stays in the store. */
    private static final long SEGMENT_MILLIS = 5 * 60_000;

    /** {@code bytesBefore} is the size of all earlier records, apart from those stored in version 1, which kept no sizes. */
    private record Segment(long start, long firstArrival, long bytesBefore) {}

    private record IndexRow(Key key, byte[] value) {}

    private final Log log;
    private final Key index;
    private final List<IndexRow> unsavedRows = new ArrayList<>(0);
    private long oldestArrival;
    private long newestArrival;
    private Segment filling = new Segment(0, 0, 0);
    private long fillingBytes;
    private long trimmedBytes;

    /** The times whose index rows are still to be deleted. */
    private long droppedFrom = Machine.NEVER;

    private long droppedTo;

    ShardLog(Key space, Cache cache) {
        this(space, cache, 0, 0);
    }

    private ShardLog(Key space, Cache cache, long start, long end) {
        this.log = new Log(space.tag('r'), cache, start, end);
        this.index = space.tag('t');
    }

    static ShardLog decode(Key space, Cache cache, Decoder in) {
        ShardLog restored = new ShardLog(space, cache, in.number(), in.number());
        restored.oldestArrival = in.number();
        restored.newestArrival = in.number();
        long fillingStart = in.number();
        long fillingArrival = in.number();
        restored.fillingBytes = in.number();
        restored.filling = new Segment(fillingStart, fillingArrival, sizeIn(in));
        restored.trimmedBytes = sizeIn(in);
        return restored;
    }

    private static long sizeIn(Decoder in) {
        return in.version() < 2 ? 0 : in.number();
    }

    void encode(Encoder out) {
        out.number(log.start()).number(log.end()).number(oldestArrival).number(newestArrival);
        out.number(filling.start).number(filling.firstArrival).number(fillingBytes);
        out.number(filling.bytesBefore).number(trimmedBytes);
    }

    long start() {
        return log.start();
    }

    long end() {
        return log.end();
    }

    long storedBytes() {
        return writtenBytes() - trimmedBytes;
    }

    private long writtenBytes() {
        return filling.bytesBefore + fillingBytes;
    }

    long append(byte[] record, long now) {
        if (filling.start == log.end()) {
            startSegment(now);
        } else if (fillingBytes >= SEGMENT_BYTES
                || log.end() - filling.start >= SEGMENT_RECORDS
                || now - filling.firstArrival >= SEGMENT_MILLIS) {
            Encoder row = new Encoder(VERSION)
                    .number(filling.start)
                    .number(filling.firstArrival)
                    .number(filling.bytesBefore);
            unsavedRows.add(new IndexRow(index.number(newestArrival).number(filling.start), row.toBytes()));
            startSegment(now);
        }
        if (isEmpty()) {
            oldestArrival = now;
        }
        newestArrival = now;
        fillingBytes += record.length;
        return log.append(record);
    }

    private void startSegment(long now) {
        filling = new Segment(log.end(), now, writtenBytes());
        fillingBytes = 0;
    }

    /** The position of the first record that arrived at or after the time, or the end. It may pause the turn. */
    long seek(Turn turn, long time) {
        if (isEmpty() || time > newestArrival) {
            return log.end();
        }
        if (time <= oldestArrival) {
            return log.start();
        }
        long position = firstSegmentReaching(turn, time).start;
        // As the start of a run, so that one read brings the whole segment.
        while (StreamRecord.arrivalOf(log.slices(turn, position, log.end(), 0).get(0)) < time) {
            position++;
        }
        return position;
    }

    /** The position itself, or the oldest retained one if it has expired. It may pause the turn. */
    long skipExpired(Turn turn, long position, long horizon) {
        long stored = Math.max(position, log.start());
        return stored < log.end() && oldestArrival < horizon && arrivalAt(turn, stored) < horizon
                ? seek(turn, horizon)
                : stored;
    }

    List<ByteSlice> read(Turn turn, long from, int maxRecords, long maxBytes) {
        return log.slices(turn, from, Math.min(log.end(), from + maxRecords), maxBytes);
    }

    ByteSlice get(Turn turn, long position) {
        return log.slice(turn, position);
    }

    long arrivalAt(Turn turn, long position) {
        return StreamRecord.arrivalOf(get(turn, position));
    }

    /** Once the horizon is past this time, {@link #trim} has something to drop. */
    long firstSegmentEndsBy() {
        return isEmpty() ? Machine.NEVER : Math.min(newestArrival, oldestArrival + SEGMENT_MILLIS);
    }

    /** Whether {@link #trim} would have to read. */
    boolean straddles(long horizon) {
        return !isEmpty() && horizon <= filling.firstArrival;
    }

    /** Drops the segments that ended before the horizon. It may pause the turn. */
    void trim(Turn turn, long horizon) {
        if (isEmpty()) {
            return;
        }
        Segment kept = horizon > newestArrival
                ? new Segment(log.end(), 0, writtenBytes())
                : firstSegmentReaching(turn, horizon);
        if (log.start() < filling.start) {
            droppedFrom = Math.min(droppedFrom, oldestArrival);
            droppedTo = horizon;
        }
        log.trimTo(kept.start);
        oldestArrival = kept.firstArrival;
        trimmedBytes = kept.bytesBefore;
        if (isEmpty()) {
            filling = kept;
            fillingBytes = 0;
        }
    }

    void save(Writes writes) {
        log.save(writes);
        saveIndex(writes);
        if (droppedFrom != Machine.NEVER) {
            writes.deleteRange(index.number(droppedFrom), index.number(droppedTo));
            droppedFrom = Machine.NEVER;
        }
    }

    /** Seeks find rows only in the store, so these cannot wait with the records. */
    void saveIndex(Writes writes) {
        if (!unsavedRows.isEmpty()) {
            unsavedRows.forEach(row -> writes.put(row.key, row.value));
            unsavedRows.clear();
        }
    }

    void release() {
        log.release();
    }

    private boolean isEmpty() {
        return log.start() == log.end();
    }

    private Segment firstSegmentReaching(Turn turn, long time) {
        if (time > filling.firstArrival) {
            return filling;
        }
        List<Scan.Row> rows = turn.scan(index.number(time), index.prefixEnd(), 1, Long.MAX_VALUE)
                .rows();
        if (rows.isEmpty()) {
            return filling;
        }
        Decoder row = new Decoder(rows.get(0).value(), VERSION);
        return new Segment(row.number(), row.number(), sizeIn(row));
    }
}
