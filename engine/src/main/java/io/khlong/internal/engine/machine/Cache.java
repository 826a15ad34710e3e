package io.khlong.internal.engine.machine;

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

    private final long capacityBytes;
    private long usedBytes;
    private @Nullable Item oldest;
    private @Nullable Item newest;

    public Cache(long capacityBytes) {
        this.capacityBytes = capacityBytes;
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
        while (usedBytes > capacityBytes && oldest != null) {
            Item item = oldest;
            forget(item);
            item.evict();
        }
    }
}
