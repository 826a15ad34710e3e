package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.rows.ConsumedUnits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * TransactWriteItems: all of the writes in one turn and one commit, or none.
 *
 * @param digest of the whole request, by which a repeat of its token is told from another use of it
 */
public record WriteTransaction(
        List<ItemWrite> writes, @Nullable String token, byte[] digest)
        implements Command<TableMachine, WriteTransaction.Outcome> {
    static final long MAX_BYTES = 4 << 20;
    /** With the indexes' copies, which AWS does not count. It keeps one commit in proportion. */
    private static final long MAX_WRITTEN_BYTES = 16 << 20;

    /** A transaction is one turn, during which its whole event loop waits. */
    private static final long MAX_SEARCHED_BYTES = 100 << 20;

    /** Of the items in a transaction's reply. */
    public static final long MAX_JSON_BYTES = 8 << 20;

    /**
     * Why one write would not apply.
     *
     * @param invalid what is wrong with it, or null if its condition failed
     */
    public record Obstacle(
            @Nullable String invalid, @Nullable StoredItem shown) {}

    /** Nothing was written if there are obstacles. They are by the position of their write. */
    public record Outcome(Map<Integer, Obstacle> obstacles, ConsumedUnits units) {}

    @Override
    public Outcome run(TableMachine machine, Turn turn) {
        TableItems table = machine.items(turn);
        if (isRepeat(table, turn)) {
            return new Outcome(Map.of(), ConsumedUnits.NONE);
        }
        Map<Integer, Obstacle> obstacles = new HashMap<>();
        List<Key> keys = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            try {
                keys.add(writes.get(i).keyIn(table));
            } catch (Rejection invalid) {
                obstacles.put(i, new Obstacle(invalid.getMessage(), null));
            }
        }
        if (!obstacles.isEmpty()) {
            return new Outcome(obstacles, ConsumedUnits.NONE);
        }
        List<@Nullable StoredItem> old = readAll(table, turn, keys);
        if (IntStream.range(0, writes.size())
                        .mapToLong(i -> writes.get(i).searchedBytes(old.get(i)))
                        .sum()
                > MAX_SEARCHED_BYTES) {
            throw TableError.VALIDATION.because(
                    "A transaction's conditions can search at most 100 MB, counting its item for each use of contains");
        }
        long bytes = 0;
        long writtenBytes = 0;
        // Only the stored forms are kept, since a hundred decoded items can take far more memory.
        List<@Nullable StoredItem> items = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            ItemChange change = plan(table, i, keys.get(i), old.get(i), obstacles);
            items.add(change == null ? null : change.item());
            if (change != null && change.item() != null) {
                change.requireSpace(turn);
                bytes += change.item().size();
                writtenBytes += change.item().size() + table.indexedBytes(change.after());
                checkSize(bytes, writtenBytes);
            }
        }
        return obstacles.isEmpty() ? apply(table, turn, keys, old, items) : new Outcome(obstacles, ConsumedUnits.NONE);
    }

    private boolean isRepeat(TableItems table, Turn turn) {
        byte[] earlier =
                token == null ? null : table.tokens.getAll(turn, List.of(token)).get(token);
        if (earlier != null && !Arrays.equals(earlier, digest)) {
            throw TableError.IDEMPOTENT_PARAMETER_MISMATCH.because(
                    "The ClientRequestToken was used in the last ten minutes for a different request");
        }
        return earlier != null;
    }

    /** The items of a transaction, of either kind. */
    static List<@Nullable StoredItem> readAll(TableItems table, Turn turn, List<Key> keys) {
        if (new HashSet<>(keys).size() < keys.size()) {
            throw TableError.VALIDATION.because("Transaction request cannot include multiple operations on one item");
        }
        List<@Nullable StoredItem> items = table.getUpTo(turn, keys, MAX_BYTES);
        checkSize(
                items.stream()
                        .filter(Objects::nonNull)
                        .mapToLong(StoredItem::size)
                        .sum(),
                0);
        return items;
    }

    private @Nullable ItemChange plan(
            TableItems table, int position, Key key, @Nullable StoredItem old, Map<Integer, Obstacle> obstacles) {
        try {
            ItemWrite.Plan plan = writes.get(position).plan(table, key, old);
            if (plan.change() == null) {
                table.traffic.failedConditions++;
                long earlier = obstacles.values().stream()
                        .map(Obstacle::shown)
                        .filter(Objects::nonNull)
                        .mapToLong(StoredItem::jsonBytes)
                        .sum();
                obstacles.put(position, new Obstacle(null, earlier < MAX_JSON_BYTES ? plan.shown() : null));
            }
            return plan.change();
        } catch (Rejection invalid) {
            obstacles.put(position, new Obstacle(invalid.getMessage(), null));
            return null;
        }
    }

    private static void checkSize(long bytes, long writtenBytes) {
        if (bytes > MAX_BYTES) {
            throw TableError.VALIDATION.because("Transaction request cannot be larger than 4 MB");
        }
        if (writtenBytes > MAX_WRITTEN_BYTES) {
            throw TableError.VALIDATION.because("A transaction can write at most 16 MB, with the copies in indexes");
        }
    }

    private Outcome apply(
            TableItems table,
            Turn turn,
            List<Key> keys,
            List<@Nullable StoredItem> old,
            List<@Nullable StoredItem> items) {
        ConsumedUnits units = ConsumedUnits.NONE;
        for (int i = 0; i < keys.size(); i++) {
            units = units.plus(table.apply(turn, ItemChange.of(keys.get(i), old.get(i), items.get(i))));
            table.traffic.written += writes.get(i).kind() == ItemWrite.Kind.CHECK ? 0 : 1;
        }
        if (token != null) {
            table.tokens.put(turn, token, digest);
        }
        return new Outcome(Map.of(), units);
    }
}
