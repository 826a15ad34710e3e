package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.SortedItems;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's size and traffic.
 *
 * @param checkpoints those of its first few leases, if it is a KCL application's and they were asked for
 */
public record TableStatus(
        long items,
        long bytes,
        int indexes,
        TableTraffic.Totals traffic,
        @Nullable List<String> checkpoints) {
    private static final List<String> LEASE_KEY = List.of("leaseKey");
    private static final int MAX_LEASES = 32;
    private static final int MAX_LEASE_BYTES = 32 << 10;
    private static final Pattern SEQUENCE_NUMBER = Pattern.compile("\\d{1,129}");

    /** Replies with nothing if the table does not exist. */
    public record Get(boolean withCheckpoints) implements Command<TableMachine, Optional<TableStatus>> {
        @Override
        public Optional<TableStatus> run(TableMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny())
                    .map(table -> new TableStatus(
                            table.items.rows.count(),
                            table.items.rows.bytes(),
                            table.settings().indexes().size(),
                            table.items.traffic.totals(),
                            withCheckpoints ? checkpointsIn(table.items.rows, turn) : null));
        }
    }

    private static List<String> checkpointsIn(SortedItems rows, Turn turn) {
        if (!rows.keys.names().equals(LEASE_KEY)) {
            return List.of();
        }
        return rows.read(turn, rows.all(), MAX_LEASES, MAX_LEASE_BYTES).items().stream()
                .filter(item -> item.size() <= MAX_LEASE_BYTES)
                .map(item -> item.decode().get("checkpoint") instanceof Value.Text checkpoint ? checkpoint.text() : "")
                .filter(SEQUENCE_NUMBER.asMatchPredicate())
                .toList();
    }
}
