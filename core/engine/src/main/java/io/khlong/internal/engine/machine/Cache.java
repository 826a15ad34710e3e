package io.khlong.internal.engine.machine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One memory budget for everything that an event loop's machines could read again from the store. The least recently
 * used items go first, and only just after all machines have saved, so an evicted item is never dirty.
 */
public final class Cache {
    /** Something that its machine can drop and later rebuild. */
    public abstract static class Item {
        private @Nullable Tier tier;
        private @Nullable Item older;
        private @Nullable Item newer;
        private long weight;

        /** Drops the machine's reference to the data. It never runs during a turn. */
        protected abstract void evict();
    }

    /** How far past its capacity the cache may grow between two commits before reads wait. */
    private static final long SLACK_BYTES = 8 << 20;

    private final long capacityBytes;
    private final Tier ordinary = new Tier();
    private final Tier costly = new Tier();
    private final Tier spent = new Tier();
    private final Tier observations = new Tier();

    public Cache(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    /** Adds the item, or marks it as just used, with the heap bytes that it now holds. */
    public void use(Item item, long bytes) {
        ordinary.add(item, bytes);
    }

    /** The same for an item that takes long to rebuild. Those get up to three quarters, and no other pushes them out. */
    public void useCostly(Item item, long bytes) {
        costly.add(item, bytes);
    }

    /**
     * The same for an item that has been read to its end. Few are read again, so they get an eighth at most. Under
     * load they then die young, which spares the collector copying them and the heap from growing.
     */
    public void useSpent(Item item, long bytes) {
        spent.add(item, bytes);
    }

    /** The same for a note about a client. It cannot be read again but may be forgotten, and gets a further quarter. */
    public void useObservation(Item item, long bytes) {
        observations.add(item, bytes);
    }

    /** Removes the item, if present, without evicting it. */
    public void forget(Item item) {
        Tier.remove(item);
    }

    /** For the runtime. */
    public boolean isOverfull() {
        return totalBytes() > capacityBytes + SLACK_BYTES;
    }

    /** For the runtime. */
    public void shrinkToCapacity() {
        while (observations.usedBytes > capacityBytes / 4 && observations.oldest != observations.newest) {
            observations.evictOldest();
        }
        // The newest costly item stays even if it is too large, since rebuilding it for each use would take as much.
        while (costly.usedBytes > costlyCapacity() && costly.oldest != costly.newest) {
            costly.evictOldest();
        }
        while (spent.oldest != null && (spent.usedBytes > capacityBytes / 8 || totalBytes() > capacityBytes)) {
            spent.evictOldest();
        }
        while (ordinary.oldest != null && totalBytes() > capacityBytes) {
            ordinary.evictOldest();
        }
    }

    private long costlyCapacity() {
        return capacityBytes / 4 * 3;
    }

    private long totalBytes() {
        return ordinary.usedBytes + spent.usedBytes + Math.min(costly.usedBytes, costlyCapacity());
    }

    /** Items in the order of their last use. */
    private static final class Tier {
        private long usedBytes;
        private @Nullable Item oldest;
        private @Nullable Item newest;

        void add(Item item, long bytes) {
            remove(item);
            item.tier = this;
            item.weight = bytes;
            usedBytes += bytes;
            item.older = newest;
            if (newest == null) {
                oldest = item;
            } else {
                newest.newer = item;
            }
            newest = item;
        }

        void evictOldest() {
            Item item = requireNonNull(oldest);
            remove(item);
            item.evict();
        }

        static void remove(Item item) {
            Tier tier = item.tier;
            if (tier == null) {
                return;
            }
            if (item.older == null) {
                tier.oldest = item.newer;
            } else {
                item.older.newer = item.newer;
            }
            if (item.newer == null) {
                tier.newest = item.older;
            } else {
                item.newer.older = item.older;
            }
            tier.usedBytes -= item.weight;
            item.tier = null;
            item.older = null;
            item.newer = null;
        }
    }
}
