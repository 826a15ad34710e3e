package io.khlong.internal.kinesis.source;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.stream.DataStream;
import io.khlong.internal.kinesis.stream.ShardLag;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How far a reader has got in every shard of a stream. Readers store its encoded form. */
final class SourcePosition {
    private static final int VERSION = 1;

    /** Each shard may need a read from the store, during which the stream stands still. */
    private static final int SHARDS_PER_BATCH = 64;

    private final long streamId;

    /** By shard index. A shard that is absent has been read to its end, unless it is newer than this position. */
    private final NavigableMap<Integer, Long> unfinished = new TreeMap<>();

    private int firstUnseenShard;

    /** Where the next batch starts, so that a busy shard does not starve those after it. */
    private int nextShard;

    private SourcePosition(long streamId) {
        this.streamId = streamId;
    }

    static SourcePosition oldest(DataStream stream) {
        return new SourcePosition(stream.id);
    }

    static SourcePosition latest(DataStream stream) {
        SourcePosition position = new SourcePosition(stream.id);
        position.firstUnseenShard = stream.shards.nextIndex();
        stream.shards.all().stream()
                .filter(shard -> shard.info().isOpen())
                .forEach(shard -> position.unfinished.put(shard.info().index(), shard.end()));
        return position;
    }

    static SourcePosition decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        SourcePosition position = new SourcePosition(in.fixed());
        position.firstUnseenShard = in.integer();
        position.nextShard = in.integer();
        for (int left = in.integer(); left > 0; left--) {
            position.unfinished.put(in.integer(), in.number());
        }
        return position;
    }

    byte[] encode() {
        return new Encoder(VERSION)
                .fixed(streamId)
                .number(firstUnseenShard)
                .number(nextShard)
                .list(
                        unfinished.entrySet(),
                        (shard, out) -> out.number(shard.getKey()).number(shard.getValue()))
                .toBytes();
    }

    boolean isIn(DataStream stream) {
        return stream.id == streamId;
    }

    /** Reads the next records and moves past them. It may pause the turn, and changes nothing but this object. */
    List<StreamRecord> advance(DataStream stream, Turn turn, int maxRecords, long maxBytes) {
        stream.shards
                .from(firstUnseenShard)
                .forEach(shard -> unfinished.put(shard.info().index(), 0L));
        firstUnseenShard = stream.shards.nextIndex();
        unfinished.keySet().removeIf(index -> stream.shards.find(index) == null);

        // The second part is the whole list, where parents come first, so nothing that is readable is missed.
        List<Integer> order = new ArrayList<>(unfinished.tailMap(nextShard).keySet());
        order.addAll(unfinished.keySet());

        List<StreamRecord> records = new ArrayList<>();
        long bytes = 0;
        int shardsRead = 0;
        for (int index : order) {
            if (records.size() >= maxRecords || bytes >= maxBytes || shardsRead == SHARDS_PER_BATCH) {
                break;
            }
            Shard shard = requireNonNull(stream.shards.find(index));
            if (!isReadable(shard)) {
                continue;
            }
            RecordPage page = shard.read(
                    turn,
                    requireNonNull(unfinished.get(index)),
                    stream.horizon(turn.now()),
                    maxRecords - records.size(),
                    maxBytes - bytes);
            if (!records.isEmpty() && bytes + page.bytes() > maxBytes) {
                break;
            }
            records.addAll(page.records());
            bytes += page.bytes();
            shardsRead += page.records().isEmpty() ? 0 : 1;
            moveTo(index, page);
        }
        turn.replyHolds(bytes);
        return records;
    }

    /** How many of the records that the stream has ever taken lie before this position. It must have just advanced. */
    long recordsBehind(DataStream stream) {
        long records = stream.shards.recordsOfExpiredShards();
        for (Shard shard : stream.shards.all()) {
            records += unfinished.getOrDefault(shard.info().index(), shard.end());
        }
        return records;
    }

    /** Tells the shards how far the reader has got. It must have just advanced. */
    void show(DataStream stream, ShardLag.Resource reader, long now) {
        for (Shard shard : stream.shards.all()) {
            Long position = unfinished.get(shard.info().index());
            if (position == null) {
                shard.positions.forget(reader);
            } else {
                shard.positions.seen(reader, now).position = position;
            }
        }
    }

    private boolean isReadable(Shard shard) {
        Long position = unfinished.get(shard.info().index());
        return position != null
                && (position < shard.end() || !shard.info().isOpen())
                && shard.info().parents().stream().noneMatch(unfinished::containsKey);
    }

    private void moveTo(int index, RecordPage page) {
        nextShard = index + 1;
        if (page.endsShard()) {
            unfinished.remove(index);
        } else {
            unfinished.put(index, page.next());
        }
    }
}
