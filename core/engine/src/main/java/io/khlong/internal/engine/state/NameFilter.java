package io.khlong.internal.engine.state;

import io.khlong.internal.engine.machine.Cache;
import java.util.ArrayList;
import java.util.List;

/**
 * A Bloom filter that grows with its names. It cannot be rebuilt, so once it has been evicted or has grown too large,
 * every name may be in it.
 */
final class NameFilter extends Cache.Item {
    /** About one name in 10,000 then passes a full stage by mistake. */
    private static final int BITS_PER_NAME = 20;

    private static final int PROBES = 10;
    private static final int FIRST_STAGE_NAMES = 64;
    private static final int GROWTH = 8;
    private static final int MOST_STAGES = 6;

    private final Cache cache;
    private final List<long[]> stages = new ArrayList<>(1);
    private int room;
    private long bytes = 100;
    private boolean lost;

    NameFilter(Cache cache) {
        this.cache = cache;
    }

    void add(String name) {
        if (room == 0 && stages.size() == MOST_STAGES) {
            release();
        }
        if (lost) {
            return;
        }
        if (room == 0) {
            room = FIRST_STAGE_NAMES * (int) Math.pow(GROWTH, stages.size());
            stages.add(new long[room * BITS_PER_NAME / Long.SIZE]);
            bytes += room * BITS_PER_NAME / Byte.SIZE;
        }
        room--;
        long[] stage = stages.get(stages.size() - 1);
        long hash = hashOf(name);
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bitOf(hash, probe, stage);
            stage[bit / Long.SIZE] |= 1L << bit;
        }
        cache.use(this, bytes);
    }

    /** False is certain. */
    boolean mayContain(String name) {
        if (!stages.isEmpty()) {
            cache.use(this, bytes);
        }
        long hash = hashOf(name);
        for (long[] stage : stages) {
            if (isIn(stage, hash)) {
                return true;
            }
        }
        return lost;
    }

    void release() {
        cache.forget(this);
        evict();
    }

    @Override
    protected void evict() {
        lost = true;
        stages.clear();
    }

    private static boolean isIn(long[] stage, long hash) {
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bitOf(hash, probe, stage);
            if ((stage[bit / Long.SIZE] & (1L << bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    private static int bitOf(long hash, int probe, long[] stage) {
        return (int) (((mix(hash + probe) >>> Integer.SIZE) * stage.length * Long.SIZE) >>> Integer.SIZE);
    }

    /** A string's own hash has too few bits, and is the same for many short names. */
    private static long hashOf(String name) {
        long hash = name.length();
        for (int i = 0; i < name.length(); i++) {
            hash = Long.rotateLeft((hash ^ name.charAt(i)) * 0x9E3779B97F4A7C15L, 29);
        }
        return mix(hash);
    }

    private static long mix(long value) {
        long product = value * 0x9E3779B97F4A7C15L;
        return (product ^ (product >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
    }
}
