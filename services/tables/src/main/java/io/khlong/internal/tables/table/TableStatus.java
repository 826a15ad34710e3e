package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.Optional;

/** A table's size and traffic. */
public record TableStatus(long items, long bytes, int indexes, TableTraffic.Totals traffic) {
    /** Replies with nothing if the table does not exist. */
    public record Get() implements Command<TableMachine, Optional<TableStatus>> {
        @Override
        public Optional<TableStatus> run(TableMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny())
                    .map(table -> new TableStatus(
                            table.items.rows.count(),
                            table.items.rows.bytes(),
                            table.settings().indexes().size(),
                            table.items.traffic.totals()));
        }
    }
}
