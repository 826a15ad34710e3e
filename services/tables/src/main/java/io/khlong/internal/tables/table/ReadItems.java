package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.ConsumedUnits;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads items by key, all at one moment: GetItem, one table's part of BatchGetItem, or TransactGetItems.
 *
 * @param maxBytes beyond this the rest of the keys are left out. A transaction is refused instead, at its own limit
 */
public record ReadItems(List<Wanted> wanted, long maxBytes, boolean transaction)
        implements Command<TableMachine, ReadItems.Found> {
    public record Wanted(Map<String, Value> key, @Nullable PathTree projection) {}

    /** The items of the first keys, in order. One that does not exist is null. */
    public record Found(List<@Nullable StoredItem> items, ConsumedUnits units) {}

    @Override
    public Found run(TableMachine machine, Turn turn) {
        TableItems table = machine.items(turn);
        List<Key> keys = wanted.stream().map(each -> table.keyOf(each.key)).toList();
        if (!transaction) {
            requireDistinct(keys);
        }
        List<@Nullable StoredItem> items =
                transaction ? WriteTransaction.readAll(table, turn, keys) : table.getUpTo(turn, keys, maxBytes);
        long units = 0;
        for (int i = 0; i < items.size(); i++) {
            StoredItem item = items.get(i);
            units += ConsumedUnits.toRead(null, item == null ? 0 : item.size()).table();
            PathTree projection = wanted.get(i).projection;
            if (item != null) {
                table.traffic.read++;
                StoredItem shown = projection == null ? item : StoredItem.of(projection.select(item.decode()));
                table.holds(turn, shown.jsonBytes());
                items.set(i, shown);
            }
        }
        return new Found(items, new ConsumedUnits(units, Map.of()));
    }

    static void requireDistinct(List<Key> keys) {
        if (keys.size() > 1 && new HashSet<>(keys).size() < keys.size()) {
            throw TableError.VALIDATION.because("Provided list of item keys contains duplicates");
        }
    }
}
