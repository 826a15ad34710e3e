package io.khlong.internal.engine.machine;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * One memory budget for everything that an event loop's machines could read again from the store. The least recently
 * used items go first, and only just after all machines have saved, so an evicted item is never dirty.
 */
public final class Cache {
    /** Something that its machine can drop and later rebuild. */
    public abstract static class Item {
        private @Nullable Item older;
        private @Nullable Item newer;
        private long weight;

        /** Drops the machine's reference to the data. It never runs during a turn. */
        protected abstract void evict();
    }

    /** How far past its capacity the cache may grow between two commits before reads wait. */
    private static final long SLACK_BYTES = 8 << 20;

    private final long capacityBytes;
    private final @Nullable Cache costly;
    private final @Nullable Cache observations;
    private long usedBytes;
    private @Nullable Item oldest;
    private @Nullable Item newest;

    public Cache(long capacityBytes) {
        this(capacityBytes, new Cache(capacityBytes / 4 * 3, null, null), new Cache(capacityBytes / 4, null, null));
    }

    private Cache(long capacityBytes, @Nullable Cache costly, @Nullable Cache observations) {
        this.observations = observations;
        this.capacityBytes = capacityBytes;
        this.costly = costly;
    }

    /** The part, up to three quarters, for items that take long to rebuild. Other items never push them out. */
    public Cache forCostlyItems() {
        return requireNonNullElse(costly, this);
    }

    /** A further quarter, for what machines note about their clients. It cannot be read again, but may be forgotten. */
    public Cache forObservations() {
        return requireNonNullElse(observations, this);
    }

    /** For the runtime. */
    public boolean isOverfull() {
        return totalBytes() > capacityBytes + SLACK_BYTES;
    }

    private long totalBytes() {
        return usedBytes + (costly == null ? 0 : Math.min(costly.usedBytes, costly.capacityBytes));
    }

    /** Adds the item, or marks it as just used, with the heap bytes that it now holds. */
    public void use(Item item, long bytes) {
        forget(item);
        item.weight = Math.max(1, bytes);
        usedBytes += item.weight;
        item.older = newest;
        if (newest == null) {
            oldest = item;
        } else {
            newest.newer = item;
        }
        newest = item;
    }

    /** Removes the item, if present, without evicting it. */
    public void forget(Item item) {
        if (item.weight == 0) {
            return;
        }
        if (item.older == null) {
            oldest = item.newer;
        } else {
            item.older.newer = item.newer;
        }
        if (item.newer == null) {
            newest = item.older;
        } else {
            item.newer.older = item.older;
        }
        usedBytes -= item.weight;
        item.weight = 0;
        item.older = null;
        item.newer = null;
    }

    /** For the runtime. */
    public void shrinkToCapacity() {
        if (observations != null) {
            observations.shrinkToCapacity();
        }
        if (costly != null) {
            costly.shrinkToCapacity();
        }
        // The newest costly item stays even if it is too large, since rebuilding it for each use would take as much.
        while (totalBytes() > capacityBytes && oldest != null && (costly != null || oldest != newest)) {
            Item item = oldest;
            forget(item);
            item.evict();
        }
    }
}
