package io.khlong.internal.kinesis.shard;

import io.khlong.internal.kinesis.record.HashKey;
import io.khlong.internal.kinesis.record.HashRange;
import java.math.BigInteger;

/** Reaches a number of equal shards by splits and merges, so that readers can follow the lineage as after any other. */
public final class UniformScaling {
    /** A boundary this near to where it should be is left there: moving it would only make slivers of rounding. */
    private static final BigInteger NEAR_ENOUGH = BigInteger.valueOf(Shards.MAX_OPEN);

    private UniformScaling() {}

    /** No rescaling makes more shards than this: two for each split and one for each merge. */
    public static int mostNewShards(Shards shards, int target) {
        return 2 * target + shards.openCount();
    }

    public static void apply(Shards shards, int target, long now) {
        HashKey first = HashKey.MIN;
        for (HashRange range : HashRange.evenly(target)) {
            HashKey last = range.last().equals(HashKey.MAX)
                    ? HashKey.MAX
                    : cutNear(shards, range.last().plus(1), now).plus(-1);
            for (Shard lower = shards.holding(first);
                    !lower.info.range().last().equals(last);
                    lower = shards.holding(first)) {
                shards.merge(lower, shards.holding(lower.info.range().last().plus(1)), now);
            }
            first = last.equals(HashKey.MAX) ? last : last.plus(1);
        }
    }

    /** Returns the key at which a shard now starts. */
    private static HashKey cutNear(Shards shards, HashKey key, long now) {
        Shard shard = shards.holding(key);
        HashRange range = shard.info.range();
        if (new HashRange(range.first(), key).width().compareTo(NEAR_ENOUGH) <= 0) {
            return range.first();
        }
        if (new HashRange(key, range.last()).width().compareTo(NEAR_ENOUGH) <= 0) {
            return range.last().plus(1);
        }
        shards.split(shard, key, now);
        return key;
    }
}
