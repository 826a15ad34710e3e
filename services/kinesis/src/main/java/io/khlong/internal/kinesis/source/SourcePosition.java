package io.khlong.internal.kinesis.source;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.stream.DataStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How far a reader has got in every shard of a stream. Readers store its encoded form. It is decoded and encoded for
 * each batch, so it lies in arrays.
 */
final class SourcePosition {
    static final long FINISHED = -1;

    private static final int VERSION = 1;

    private final long streamId;

    /** Where the next batch starts, so that a busy shard does not starve those after it. */
    int nextShard;

    /** Shard indexes, rising. A shard that is absent has been read to its end, unless it is newer than this position. */
    private int[] shards = {};

    private long[] positions = {};
    private int count;
    private int firstUnseenShard;

    private SourcePosition(long streamId) {
        this.streamId = streamId;
    }

    static SourcePosition oldest(DataStream stream) {
        return new SourcePosition(stream.id);
    }

    static SourcePosition latest(DataStream stream) {
        SourcePosition position = new SourcePosition(stream.id);
        position.addUnseen(stream, shard -> shard.info().isOpen() ? shard.end() : FINISHED);
        return position;
    }

    static SourcePosition decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        SourcePosition position = new SourcePosition(in.fixed());
        position.firstUnseenShard = in.integer();
        position.nextShard = in.integer();
        int listed = in.integer();
        position.reserve(listed);
        for (int left = listed; left > 0; left--) {
            position.add(in.integer(), in.number());
        }
        return position;
    }

    static long streamIdOf(byte[] stored) {
        return new Decoder(stored, VERSION).fixed();
    }

    byte[] encode() {
        int unfinished = 0;
        for (int place = 0; place < count; place++) {
            unfinished += positions[place] == FINISHED ? 0 : 1;
        }
        Encoder out = new Encoder(VERSION, 32 + 6 * unfinished)
                .fixed(streamId)
                .number(firstUnseenShard)
                .number(nextShard)
                .number(unfinished);
        for (int place = 0; place < count; place++) {
            if (positions[place] != FINISHED) {
                out.number(shards[place]).number(positions[place]);
            }
        }
        return out.toBytes();
    }

    /** Takes in the stream's new shards, and returns the shard at each place. One that has expired is null, and finished. */
    @Nullable
    Shard[] align(DataStream stream) {
        addUnseen(stream, shard -> 0);
        @Nullable Shard[] found = new Shard[count];
        int place = 0;
        for (Shard shard : stream.shards.from(count == 0 ? firstUnseenShard : shards[0])) {
            while (place < count && shards[place] < shard.info().index()) {
                positions[place++] = FINISHED;
            }
            if (place < count && shards[place] == shard.info().index()) {
                found[place++] = shard;
            }
        }
        Arrays.fill(positions, place, count, FINISHED);
        return found;
    }

    /** The first place whose shard has at least this index. */
    int placeOf(int shard) {
        int found = Arrays.binarySearch(shards, 0, count, shard);
        return found < 0 ? -found - 1 : found;
    }

    long at(int place) {
        return positions[place];
    }

    void move(int place, long position) {
        positions[place] = position;
    }

    boolean hasFinished(int shard) {
        int place = Arrays.binarySearch(shards, 0, count, shard);
        return place < 0 || positions[place] == FINISHED;
    }

    private void addUnseen(DataStream stream, ToLongFunction<Shard> start) {
        Collection<Shard> unseen = stream.shards.from(firstUnseenShard);
        reserve(unseen.size());
        unseen.forEach(shard -> add(shard.info().index(), start.applyAsLong(shard)));
        firstUnseenShard = stream.shards.nextIndex();
    }

    private void reserve(int more) {
        if (more > 0) {
            shards = Arrays.copyOf(shards, count + more);
            positions = Arrays.copyOf(positions, count + more);
        }
    }

    private void add(int shard, long position) {
        shards[count] = shard;
        positions[count++] = position;
    }
}
