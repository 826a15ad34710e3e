package io.khlong.internal.tables.rows;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.settings.IndexSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A global secondary index. It holds a copy of what it projects, for each item that has its key. */
public final class SecondaryIndex extends DerivedRows {
    public final SortedItems items;

    /** Null if it holds every attribute. */
    private final @Nullable Set<String> projected;

    public SecondaryIndex(IndexSettings settings, SortedItems items, SortedItems table) {
        super(table.all().from());
        this.items = items;
        this.projected = settings.holdsAll()
                ? null
                : Stream.of(table.keys.names(), settings.keys().names(), settings.included())
                        .flatMap(List::stream)
                        .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public boolean holdsAll() {
        return projected == null;
    }

    public boolean holds(String attribute) {
        return projected == null || projected.contains(attribute);
    }

    public Key keyOf(Map<String, Value> item, Key keyInTable) {
        return items.keyOf(item, keyInTable);
    }

    @Override
    long rewrite(Key key, Map<String, Value> before, Map<String, Value> after) {
        Map<String, Value> oldCopy = copyOf(before);
        Map<String, Value> newCopy = copyOf(after);
        if (oldCopy.equals(newCopy)) {
            return 0;
        }
        StoredItem old = oldCopy.isEmpty() ? null : StoredItem.of(oldCopy);
        StoredItem item = newCopy.isEmpty() ? null : StoredItem.of(newCopy);
        Key oldKey = old == null ? null : keyOf(oldCopy, key);
        Key newKey = item == null ? null : keyOf(newCopy, key);
        if (oldKey != null && oldKey.equals(newKey)) {
            items.write(oldKey, old, item);
            return ConsumedUnits.toReplace(old, item);
        }
        long units = 0;
        if (oldKey != null) {
            items.write(oldKey, old, null);
            units += ConsumedUnits.toReplace(old, null);
        }
        if (newKey != null) {
            items.write(newKey, null, item);
            units += ConsumedUnits.toReplace(null, item);
        }
        return units;
    }

    /** Empty if the index leaves the item out. */
    public Map<String, Value> copyOf(Map<String, Value> item) {
        if (!items.keys.isIn(item)) {
            return Map.of();
        }
        return projected == null ? item : Items.only(projected, item);
    }

    @Override
    public void erase(Writes writes) {
        items.erase(writes);
    }

    @Override
    public void encodeProgress(Encoder out) {
        super.encodeProgress(out);
        items.encodeTotals(out);
    }

    @Override
    public void decodeProgress(Decoder in) {
        super.decodeProgress(in);
        items.decodeTotals(in);
    }
}
