package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** How far a trigger has got in a shard that it has not finished. */
final class ShardProgress {
    private static final int VERSION = 1;

    final int index;
    final List<ShardLane> lanes = new ArrayList<>(1);

    /** The unfinished shards that it came from, and that came from it. */
    final Set<ShardProgress> parents = new LinkedHashSet<>(2);

    final Set<ShardProgress> children = new LinkedHashSet<>(2);

    /** Expiry below this position has been recorded, so that the other lanes do not record it again. */
    long accountedTo;

    /** As the stream last said. */
    long end;

    boolean open = true;

    ShardProgress(int index, long position, long accountedTo, int laneCount) {
        this.index = index;
        this.accountedTo = accountedTo;
        divide(laneCount, position);
    }

    long checkpoint() {
        return lanes.stream().mapToLong(lane -> lane.position).min().orElseThrow();
    }

    /**
     * Where the lanes may read to. Keys can move to other lanes only when all are at one position, so while the factor
     * is changing they stop at the furthest that any has begun.
     */
    long limit(int wantedLanes) {
        return lanes.size() == wantedLanes
                ? end
                : lanes.stream()
                        .mapToLong(lane -> lane.batchEnds.isEmpty() ? lane.position : lane.batchEnds.getLast())
                        .max()
                        .orElseThrow();
    }

    boolean isIdleAt(long position) {
        return lanes.stream().allMatch(lane -> !lane.busy && lane.position >= position);
    }

    void divide(int laneCount, long position) {
        lanes.clear();
        for (int number = 0; number < laneCount; number++) {
            lanes.add(new ShardLane(this, number, position));
        }
    }

    byte[] encode() {
        Encoder out = new Encoder(VERSION).number(index).number(accountedTo).number(lanes.size());
        lanes.forEach(lane -> lane.encode(out));
        return out.toBytes();
    }

    static ShardProgress decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        ShardProgress shard = new ShardProgress(in.integer(), 0, in.number(), in.integer());
        shard.lanes.forEach(lane -> lane.decode(in));
        return shard;
    }
}
