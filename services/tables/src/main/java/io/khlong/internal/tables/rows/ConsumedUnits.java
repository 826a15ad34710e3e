package io.khlong.internal.tables.rows;

import io.khlong.internal.tables.item.StoredItem;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The capacity units that AWS would count for some work, in the table and in each index. They limit nothing. */
public record ConsumedUnits(long table, Map<String, Long> indexes) {
    public static final ConsumedUnits NONE = new ConsumedUnits(0, Map.of());

    public static long toReplace(@Nullable StoredItem old, @Nullable StoredItem item) {
        return unitsOf(Math.max(old == null ? 0 : old.size(), item == null ? 0 : item.size()), 1 << 10);
    }

    /** For a consistent read of the table, or with a name of that index. */
    public static ConsumedUnits toRead(@Nullable String index, long bytes) {
        long units = unitsOf(bytes, 4 << 10);
        return index == null ? new ConsumedUnits(units, Map.of()) : new ConsumedUnits(0, Map.of(index, units));
    }

    private static long unitsOf(long bytes, long unitBytes) {
        return Math.max(1, (bytes + unitBytes - 1) / unitBytes);
    }

    public ConsumedUnits plus(ConsumedUnits other) {
        Map<String, Long> sums = new HashMap<>(indexes);
        other.indexes.forEach((index, units) -> sums.merge(index, units, Long::sum));
        return new ConsumedUnits(table + other.table, sums);
    }
}
