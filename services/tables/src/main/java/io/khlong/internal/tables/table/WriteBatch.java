package io.khlong.internal.tables.table;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.rows.ConsumedUnits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of BatchWriteItem. It checks all of the writes, and applies as many as suit one turn.
 *
 * @param onlyCheck for a batch of several tables, none of which may be written if any refuses its part
 */
public record WriteBatch(List<ItemWrite> writes, boolean onlyCheck)
        implements Command<TableMachine, WriteBatch.Applied> {
    private static final long BYTES_PER_TURN = 1 << 20;

    /** The first {@code count} writes have been applied. */
    public record Applied(int count, ConsumedUnits units) {}

    @Override
    public Applied run(TableMachine machine, Turn turn) {
        TableItems table = machine.items(turn);
        List<Key> keys = writes.stream().map(write -> keyOf(write, table)).toList();
        ReadItems.requireDistinct(keys);
        if (writes.stream().anyMatch(write -> write.kind() == ItemWrite.Kind.PUT)) {
            turn.requireSpace();
        }
        if (onlyCheck) {
            return new Applied(0, ConsumedUnits.NONE);
        }
        List<@Nullable StoredItem> old = table.getUpTo(turn, keys, BYTES_PER_TURN);
        long stopAt = turn.replyAllowance() - BYTES_PER_TURN;
        ConsumedUnits units = ConsumedUnits.NONE;
        int count = 0;
        for (; count < old.size() && turn.replyAllowance() > stopAt; count++) {
            ItemChange change = writes.get(count)
                    .plan(table, keys.get(count), old.get(count))
                    .change();
            units = units.plus(table.apply(turn, requireNonNull(change)));
        }
        table.traffic.written += count;
        return new Applied(count, units);
    }

    /** In a batch, AWS words a put's bad key as it does any other. */
    private static Key keyOf(ItemWrite write, TableItems table) {
        if (write.kind() == ItemWrite.Kind.PUT) {
            table.rows.keys.checkKey(Items.only(table.rows.keys.names(), write.attributes()));
        }
        return write.keyIn(table);
    }
}
