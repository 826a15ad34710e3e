package io.khlong.internal.tables.table;

/** What a table has done since it was loaded. */
public final class TableTraffic {
    long read;
    long written;
    long failedConditions;
    long expired;

    /** Counts of items. */
    public record Totals(long read, long written, long failedConditions, long expired) {}

    Totals totals() {
        return new Totals(read, written, failedConditions, expired);
    }
}
