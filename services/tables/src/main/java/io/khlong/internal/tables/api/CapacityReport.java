package io.khlong.internal.tables.api;

import io.khlong.internal.tables.model.Capacity;
import io.khlong.internal.tables.model.ConsumedCapacity;
import io.khlong.internal.tables.rows.ConsumedUnits;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ReturnConsumedCapacity} asks for.
 *
 * @param weight what one unit counts for: half in a read that is not consistent, and two in a transaction
 */
record CapacityReport(@Nullable String detail, double weight) {
    static CapacityReport ofWrite(@Nullable String detail) {
        return new CapacityReport(detail, 1);
    }

    static CapacityReport ofRead(@Nullable String detail, @Nullable Boolean consistent) {
        return new CapacityReport(detail, Boolean.TRUE.equals(consistent) ? 1 : 0.5);
    }

    @Nullable
    ConsumedCapacity of(String table, ConsumedUnits units) {
        if (detail == null || detail.equals("NONE")) {
            return null;
        }
        long total = units.table()
                + units.indexes().values().stream().mapToLong(Long::longValue).sum();
        ConsumedCapacity.Builder report =
                ConsumedCapacity.builder().tableName(table).capacityUnits(weight * (double) total);
        if (detail.equals("INDEXES")) {
            Map<String, Capacity> indexes = new TreeMap<>();
            units.indexes().forEach((name, each) -> indexes.put(name, capacity(each)));
            report.table(capacity(units.table())).globalSecondaryIndexes(indexes.isEmpty() ? null : indexes);
        }
        return report.build();
    }

    /** A transaction also tells its total as read or as write units. */
    static @Nullable List<ConsumedCapacity> ofTransaction(
            @Nullable String detail, boolean writes, String table, ConsumedUnits units) {
        ConsumedCapacity report = new CapacityReport(detail, 2).of(table, units);
        if (report == null) {
            return null;
        }
        ConsumedCapacity.Builder whole = report.toBuilder();
        return List.of((writes
                        ? whole.writeCapacityUnits(report.capacityUnits())
                        : whole.readCapacityUnits(report.capacityUnits()))
                .build());
    }

    private Capacity capacity(long units) {
        return new Capacity(null, null, weight * (double) units);
    }
}
