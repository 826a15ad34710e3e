package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.SecondaryIndex;
import io.khlong.internal.tables.rows.SortedItems;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads as much of a Query's or a Scan's page as suits one turn. Its handler repeats it until the page is full.
 *
 * @param startAfter the key of the last item that was read, as in {@code ExclusiveStartKey}
 */
public record ReadSlice(Selection selection, @Nullable Map<String, Value> startAfter, int maxItems, long maxBytes)
        implements Command<TableMachine, ReadSlice.Found> {
    private static final int ITEMS_PER_TURN = 1_000;
    private static final long COST_PER_TURN = 100_000;
    private static final long BYTES_PER_TURN = 256 << 10;
    private static final long SEARCHED_BYTES_PER_TURN = 4 << 20;
    private static final long JSON_BYTES_PER_TURN = 1 << 20;

    /** The API's {@code Select}. */
    public enum Select {
        ALL_ATTRIBUTES,
        ALL_PROJECTED_ATTRIBUTES,
        SPECIFIC_ATTRIBUTES,
        COUNT
    }

    /** What stays the same from one slice to the next. */
    public record Selection(
            @Nullable String index,
            ItemRange range,
            @Nullable ItemCondition filter,
            @Nullable PathTree projection,
            Select select) {}

    /**
     * What one slice found.
     *
     * @param items empty if they were only to be counted
     * @param lastKey null if the range has ended
     */
    public record Found(
            List<StoredItem> items,
            int matched,
            int scanned,
            long scannedBytes,
            @Nullable Map<String, Value> lastKey) {}

    @Override
    public Found run(TableMachine machine, Turn turn) {
        TableItems table = machine.items(turn);
        SecondaryIndex index = selection.index == null ? null : readable(table, selection.index);
        SortedItems rows = index == null ? table.rows : index.items;
        Set<String> keyNames = new LinkedHashSet<>(table.rows.keys.names());
        keyNames.addAll(rows.keys.names());
        SortedItems.Range range = selection.range.in(rows, selection.filter);
        if (startAfter != null) {
            if (!startAfter.keySet().equals(keyNames)
                    || !table.rows.keys.isIn(startAfter)
                    || !rows.keys.isIn(startAfter)) {
                throw TableError.VALIDATION.because("The provided starting key is invalid: "
                        + KeySchema.mismatch().getMessage());
            }
            Key inTable = table.rows.keyOf(startAfter);
            range = rows.after(range, index == null ? inTable : index.keyOf(startAfter, inTable));
            if (range == null) {
                throw TableError.VALIDATION.because(selection.range.outside());
            }
        }
        long searches = selection.filter == null ? 0 : selection.filter.searches();
        long bytes = Math.min(Math.min(maxBytes, BYTES_PER_TURN), SEARCHED_BYTES_PER_TURN / (1 + searches));
        Found found = select(rows.read(turn, range, Math.min(maxItems, itemsPerTurn()), bytes), keyNames);
        table.traffic.read += found.scanned;
        table.searched(searches * found.scannedBytes);
        table.holds(
                turn,
                Math.max(
                        found.scannedBytes,
                        found.items.stream().mapToLong(StoredItem::jsonBytes).sum()));
        return found;
    }

    /** A long filter or projection gets fewer items at a time. */
    private int itemsPerTurn() {
        long cost = (selection.filter == null ? 0 : selection.filter.cost())
                + (selection.projection == null
                        ? 0
                        : selection.projection.paths().size());
        return (int) Math.min(ITEMS_PER_TURN, 1 + COST_PER_TURN / (1 + cost));
    }

    private SecondaryIndex readable(TableItems table, String name) {
        SecondaryIndex index = table.index(name);
        if (index.isBackfilling()) {
            throw TableError.VALIDATION.because("Cannot read from backfilling global secondary index: " + name);
        }
        if (selection.select == Select.ALL_ATTRIBUTES && !index.holdsAll()) {
            throw TableError.invalidParameter("Select type ALL_ATTRIBUTES is not supported for global secondary index "
                    + name + " because its projection type is not ALL");
        }
        List<String> missing = selection.projection == null
                ? List.of()
                : selection.projection.attributes().stream()
                        .filter(attribute -> !index.holds(attribute))
                        .toList();
        if (!missing.isEmpty()) {
            throw TableError.invalidParameter(
                    "Global secondary index " + name + " does not project " + Excerpt.of(missing.toString()));
        }
        return index;
    }

    private Found select(SortedItems.Slice slice, Set<String> keyNames) {
        List<StoredItem> selected = new ArrayList<>();
        int matched = 0;
        long bytes = 0;
        int scanned = 0;
        for (long jsonBytes = 0; scanned < slice.items().size() && jsonBytes < JSON_BYTES_PER_TURN; scanned++) {
            StoredItem item = slice.items().get(scanned);
            bytes += item.size();
            Map<String, Value> decoded =
                    selection.filter == null && selection.projection == null ? Map.of() : item.decode();
            if (selection.filter == null || selection.filter.holds(decoded)) {
                matched++;
                if (selection.select != Select.COUNT) {
                    StoredItem shown =
                            selection.projection == null ? item : StoredItem.of(selection.projection.select(decoded));
                    selected.add(shown);
                    jsonBytes += shown.jsonBytes();
                }
            }
        }

        return new Found(
                selected,
                matched,
                scanned,
                bytes,
                slice.mayHaveMore() || scanned < slice.items().size()
                        ? Items.only(keyNames, slice.items().get(scanned - 1).decode())
                        : null);
    }
}
