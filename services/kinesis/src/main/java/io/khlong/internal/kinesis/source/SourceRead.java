package io.khlong.internal.kinesis.source;

import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.stream.DataStream;
import io.khlong.internal.kinesis.stream.ShardLag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One batch that is being read from a {@link SourcePosition}. It goes on where it stopped each time that its turn pauses. */
final class SourceRead {
    /** The stream stands still during each. */
    private static final int MAX_STORE_READS = 64;

    private final DataStream stream;
    private final SourcePosition position;
    private final @Nullable Shard[] shards;
    private final List<StreamRecord> records = new ArrayList<>();

    /**
     * The place to look at next. It starts below zero, which counts from the end, and then passes the whole list. There
     * parents come first, so nothing that is readable is missed.
     */
    private int step;

    private int runs;
    private long bytes;

    SourceRead(DataStream stream, SourcePosition position) {
        this.stream = stream;
        this.position = position;
        this.shards = position.align(stream);
        this.step = position.placeOf(position.nextShard) - shards.length;
    }

    /** It may pause the turn, and changes nothing but this object. */
    List<StreamRecord> run(Turn turn, int maxRecords, long maxBytes) {
        runs++;
        for (; step < shards.length && records.size() < maxRecords && bytes < maxBytes; step++) {
            int place = step < 0 ? step + shards.length : step;
            Shard shard = shards[place];
            if (shard == null || !isReadable(shard, position.at(place))) {
                continue;
            }
            RecordPage page = shard.read(
                    turn,
                    position.at(place),
                    stream.horizon(turn.now()),
                    maxRecords - records.size(),
                    maxBytes - bytes);
            if (!records.isEmpty() && bytes + page.bytes() > maxBytes) {
                break;
            }
            records.addAll(page.records());
            bytes += page.bytes();
            position.nextShard = shard.info().index() + 1;
            position.move(place, page.endsShard() ? SourcePosition.FINISHED : page.next());
            if (runs > MAX_STORE_READS && !records.isEmpty()) {
                break;
            }
        }
        turn.replyHolds(bytes);
        return records;
    }

    byte[] next() {
        return position.encode();
    }

    /** How many records lie beyond the position, stored or expired. */
    long recordsLeft() {
        long left = 0;
        for (int place = 0; place < shards.length; place++) {
            Shard shard = shards[place];
            if (shard != null && position.at(place) != SourcePosition.FINISHED) {
                left += shard.end() - position.at(place);
            }
        }
        return left;
    }

    /** Tells the shards how far the reader has got. */
    void show(ShardLag.Resource reader, long now) {
        for (int place = 0; place < shards.length; place++) {
            Shard shard = shards[place];
            if (shard != null && position.at(place) == SourcePosition.FINISHED) {
                shard.positions.forget(reader);
            } else if (shard != null) {
                shard.positions.seen(reader, now).position = position.at(place);
            }
        }
    }

    private boolean isReadable(Shard shard, long from) {
        if (from == SourcePosition.FINISHED
                || (from >= shard.end() && shard.info().isOpen())) {
            return false;
        }
        List<Integer> parents = shard.info().parents();
        return parents.isEmpty() || parents.stream().allMatch(position::hasFinished);
    }
}
