package io.khlong.internal.tables.table;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemUpdate;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.ConsumedUnits;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One write of one item, alone or as part of a batch or a transaction.
 *
 * @param attributes the whole item for a put, and otherwise its key
 * @param showsOldOnFailure whether a failed condition returns the item that it saw
 */
public record ItemWrite(
        Kind kind,
        Map<String, Value> attributes,
        @Nullable ItemUpdate update,
        @Nullable ItemCondition condition,
        Returned returned,
        boolean showsOldOnFailure)
        implements Command<TableMachine, ItemWrite.Outcome> {
    public enum Kind {
        PUT,
        UPDATE,
        DELETE,
        CHECK
    }

    /** The API's {@code ReturnValues}. */
    public enum Returned {
        NONE,
        ALL_OLD,
        UPDATED_OLD,
        ALL_NEW,
        UPDATED_NEW
    }

    /** {@code shown} is what was asked for, whether or not the condition held. */
    public record Outcome(boolean conditionHeld, @Nullable StoredItem shown, ConsumedUnits units) {}

    /** The change is null if the condition fails. */
    record Plan(@Nullable ItemChange change, @Nullable StoredItem shown) {}

    /** A put or a delete with no condition. */
    public static ItemWrite plain(Kind kind, Map<String, Value> attributes) {
        return new ItemWrite(kind, attributes, null, null, Returned.NONE, false);
    }

    @Override
    public Outcome run(TableMachine machine, Turn turn) {
        TableItems table = machine.items(turn);
        Key key = keyIn(table);
        Plan plan = plan(table, key, table.get(turn, key));
        table.holds(turn, plan.shown == null ? 0 : plan.shown.jsonBytes());
        if (plan.change == null) {
            table.traffic.failedConditions++;
            return new Outcome(false, plan.shown, ConsumedUnits.NONE);
        }
        plan.change.requireSpace(turn);
        table.traffic.written++;
        return new Outcome(true, plan.shown, table.apply(turn, plan.change));
    }

    /** Checks all that does not depend on the stored item. */
    Key keyIn(TableItems table) {
        if (kind == Kind.PUT) {
            table.rows.keys.checkItem(attributes);
            table.checkIndexed(attributes, Map.of());
            return table.rows.keyOf(attributes);
        }
        Key key = table.keyOf(attributes);
        for (String name : attributes.keySet()) {
            if (update != null && update.targets().attributes().contains(name)) {
                throw TableError.invalidParameter(
                        "Cannot update attribute " + name + ". This attribute is part of the key");
            }
        }
        return key;
    }

    /** The most that its condition can have to look through. */
    long searchedBytes(@Nullable StoredItem old) {
        return condition == null || old == null ? 0 : condition.searches() * old.size();
    }

    /** It changes nothing. */
    Plan plan(TableItems table, Key key, @Nullable StoredItem old) {
        Map<String, Value> before = old == null ? Map.of() : old.decode();
        table.searched(searchedBytes(old));
        if (condition != null && !condition.holds(before)) {
            return new Plan(null, showsOldOnFailure ? old : null);
        }
        StoredItem shown = returned == Returned.ALL_OLD ? old : null;
        return switch (kind) {
            case PUT -> new Plan(new ItemChange(key, old, before, StoredItem.of(attributes), attributes), shown);
            case DELETE -> new Plan(new ItemChange(key, old, before, null, Map.of()), shown);
            case CHECK -> new Plan(new ItemChange(key, old, before, old, before), null);
            case UPDATE -> planUpdate(table, key, old, before, requireNonNull(update));
        };
    }

    private Plan planUpdate(
            TableItems table, Key key, @Nullable StoredItem old, Map<String, Value> before, ItemUpdate changes) {
        if (old == null && !changes.createsItem()) {
            return new Plan(new ItemChange(key, null, before, null, before), null);
        }
        ItemUpdate.Result result = changes.applyTo(old == null ? attributes : before);
        StoredItem item = StoredItem.of(result.item());
        if (item.size() > Items.MAX_BYTES) {
            throw Items.tooLargeAfterUpdate();
        }
        table.checkIndexed(result.item(), before);
        StoredItem shown = switch (returned) {
            case NONE -> null;
            case ALL_OLD -> old;
            case ALL_NEW -> item;
            case UPDATED_OLD -> unlessEmpty(changes.targets().select(before));
            case UPDATED_NEW -> unlessEmpty(changes.updatedIn(result));
        };
        return new Plan(new ItemChange(key, old, before, item, result.item()), shown);
    }

    private static @Nullable StoredItem unlessEmpty(Map<String, Value> part) {
        return part.isEmpty() ? null : StoredItem.of(part);
    }
}
