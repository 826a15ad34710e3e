package io.khlong.internal.kinesis.shard;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.HashRange;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.Set;

/** Splits the hot shards of an on-demand stream in half, a little after they were first seen to be hot. */
public final class HotShards {
    private static final long DELAY_MILLIS = 60_000;

    /** No split helps against one hot key, so splitting ends at a 1,024th of the hash space. */
    private static final BigInteger NARROWEST = BigInteger.ONE.shiftLeft(118);

    private final Shards shards;
    private final Set<Shard> hot = new LinkedHashSet<>();
    private long dueAt = Machine.NEVER;

    public HotShards(Shards shards) {
        this.shards = shards;
    }

    /** Throttled records count too: they are the demand that a split is for. */
    public void offered(Shard shard, long now, long bytes) {
        if (shard.heat.add(now, bytes) && hot.add(shard) && dueAt == Machine.NEVER) {
            dueAt = now + DELAY_MILLIS;
        }
    }

    public long dueAt() {
        return dueAt;
    }

    public void splitAll(Turn turn, long bytesPerShard) {
        for (Shard shard : hot) {
            HashRange range = shard.info.range();
            if (shard.info.isOpen()
                    && range.width().compareTo(NARROWEST) > 0
                    && shards.hasRoomFor(1, 2)
                    && turn.tryReserveResident(2 * bytesPerShard)) {
                shards.split(shard, range.middle(), turn.now());
            }
        }
        forget();
    }

    public void forget() {
        hot.clear();
        dueAt = Machine.NEVER;
    }
}
