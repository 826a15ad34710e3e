package io.khlong.internal.kit;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.wire.client.ClientIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who has lately read from a queue or a shard. It is not stored. It keeps the latest hundred, and all of a server's
 * share one bounded cache, from which those seen longest ago go first.
 */
public final class RecentReaders {
    public static final int MAX_READERS = 100;

    private static final long ENTRY_BYTES = 200;

    /** The cache learns of a reader's return this seldom, so that a busy one costs it nothing. */
    private static final long REFRESH_MILLIS = 1_000;

    private final Cache cache;
    private @Nullable Map<Object, Entry> entries;
    private @Nullable Entry latest;

    public RecentReaders(Cache cache) {
        this.cache = cache;
    }

    /** One reader. Its owner keeps the public numbers. */
    public final class Entry extends Cache.Item {
        public final Object who;
        public final long firstSeenAt;
        public long calls;
        public long items;
        public long position;

        private long lastSeenAt;
        private long refreshAt = Long.MIN_VALUE;

        private Entry(Object who, long now) {
            this.who = who;
            this.firstSeenAt = now;
        }

        public long lastSeenAt() {
            return lastSeenAt;
        }

        @Override
        protected void evict() {
            forget(who);
        }
    }

    /**
     * Doing it again changes nothing, so it may come before a turn's reads.
     *
     * @param who a {@link ClientIdentity}, or any small value
     */
    public Entry seen(Object who, long now) {
        Entry entry = latest != null && Objects.equals(latest.who, who) ? latest : find(who, now);
        latest = entry;
        entry.lastSeenAt = now;
        if (now >= entry.refreshAt) {
            entry.refreshAt = now + REFRESH_MILLIS;
            cache.useObservation(
                    entry, ENTRY_BYTES + (who instanceof ClientIdentity client ? client.heapBytes() : ENTRY_BYTES));
        }
        return entry;
    }

    private Entry find(Object who, long now) {
        if (entries == null) {
            entries = new LinkedHashMap<>(2, 0.75f, true);
        }
        Map<Object, Entry> known = entries;
        Entry entry = known.get(who);
        if (entry == null) {
            if (known.size() == MAX_READERS) {
                forget(known.keySet().iterator().next());
            }
            entry = new Entry(who, now);
            known.put(who, entry);
        }
        return entry;
    }

    public void forget(Object who) {
        Entry entry = entries == null ? null : entries.remove(who);
        if (entry != null) {
            cache.forget(entry);
            latest = null;
            entries = requireNonNull(entries).isEmpty() ? null : entries;
        }
    }

    /** A copy, with the one that was seen last at its head. */
    public List<Entry> all() {
        List<Entry> all = new ArrayList<>(entries == null ? List.of() : entries.values());
        Collections.reverse(all);
        return all;
    }
}
