package io.khlong.internal.tables.rows;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.item.StoredItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a table's items by key, and keeps those in use in the loop's {@link Cache}, along with known absences. */
public final class ItemCache {
    private static final int ENTRY_BYTES = 200;
    private static final int BYTES_PER_READ = 1 << 20;

    private final class Entry extends Cache.Item {
        private final Key key;
        private @Nullable StoredItem item;
        private long changedInSave;

        Entry(Key key) {
            this.key = key;
        }

        void use() {
            cache.use(this, ENTRY_BYTES + key.bytes().length + (item == null ? 0L : item.bytes().length));
        }

        @Override
        protected void evict() {
            evictedSave = Math.max(evictedSave, changedInSave);
            entries.remove(key);
            // A hash table never shrinks by itself, and each of many tables can have had the whole cache once.
            if (entries.size() < mostEntries / 8) {
                entries = new HashMap<>(entries);
                mostEntries = entries.size();
            }
        }
    }

    private final Cache cache;
    private Map<Key, Entry> entries = new HashMap<>();
    private int mostEntries;

    private long nextSave = 1;
    private long durableSave;
    /** The latest save that changed an item which has since been evicted. */
    private long evictedSave;

    /** The size of the largest item that the table has ever had, which bounds how many are read at once. */
    private int largestBytes;

    public ItemCache(Cache cache) {
        this.cache = cache;
    }

    public void encodeProgress(Encoder out) {
        out.number(largestBytes);
    }

    public void decodeProgress(Decoder in) {
        largestBytes = in.integer();
    }

    /** It may pause the turn. */
    public @Nullable StoredItem get(Turn turn, Key key) {
        Entry entry = entries.get(key);
        if (entry == null) {
            load(turn, List.of(key));
            entry = requireNonNull(entries.get(key));
        }
        entry.use();
        return entry.item;
    }

    /** The items of the first keys, up to and including the one that takes their size beyond {@code maxBytes}. */
    public List<@Nullable StoredItem> getUpTo(Turn turn, List<Key> keys, long maxBytes) {
        int perRead = Math.max(1, BYTES_PER_READ / Math.max(1, largestBytes));
        List<@Nullable StoredItem> items = new ArrayList<>(keys.size());
        long bytes = 0;
        for (int i = 0; i < keys.size() && bytes <= maxBytes; i++) {
            if (i % perRead == 0) {
                load(turn, keys.subList(i, Math.min(keys.size(), i + perRead)));
            }
            StoredItem item = get(turn, keys.get(i));
            items.add(item);
            bytes += item == null ? 0 : item.size();
        }
        return items;
    }

    private void load(Turn turn, List<Key> keys) {
        List<Key> missing =
                keys.stream().filter(key -> !entries.containsKey(key)).toList();
        // The store's filter knows only what is committed, and an item can be evicted while its commit is syncing.
        boolean filterIsCurrent = evictedSave <= durableSave;
        Map<Key, byte[]> found = turn.getAll(missing.stream()
                .filter(key -> !filterIsCurrent || turn.mayBeCommitted(key))
                .toList());
        for (Key key : missing) {
            byte[] row = found.get(key);
            keep(key, row == null ? null : new StoredItem(row));
        }
    }

    /** Notes a change that the {@link RowBuffer} has too. */
    public void changed(Key key, @Nullable StoredItem item) {
        keep(key, item).changedInSave = nextSave;
        largestBytes = Math.max(largestBytes, item == null ? 0 : item.bytes().length);
    }

    private Entry keep(Key key, @Nullable StoredItem item) {
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        mostEntries = Math.max(mostEntries, entries.size());
        entry.item = item;
        entry.use();
        return entry;
    }

    /** Called when the changes so far have been handed to the store. */
    public void saved(Writes writes) {
        long save = nextSave++;
        writes.afterCommit(() -> durableSave = save);
    }

    /** For a table that is being deleted. */
    public void release() {
        entries.values().forEach(cache::forget);
    }
}
