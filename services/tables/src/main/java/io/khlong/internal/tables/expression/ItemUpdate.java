package io.khlong.internal.tables.expression;

import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes of an update, from an expression or from the legacy parameters. Every operand and list position refers to
 * the item as it was before any of them.
 *
 * @param actions one for each of the targets' paths
 * @param createsItem whether it makes an item that does not exist
 */
public record ItemUpdate(PathTree targets, List<Action> actions, boolean createsItem) {
    public enum Verb {
        SET,
        REMOVE,
        ADD,
        DELETE
    }

    /** Only {@link Verb#REMOVE} has no operand. */
    public record Action(Verb verb, @Nullable Operand operand) {}

    /** The new item, and the values that its targets got, by their position. */
    public record Result(Map<String, Value> item, List<@Nullable Value> assigned) {}

    public Result applyTo(Map<String, Value> item) {
        List<@Nullable Value> assigned = new ArrayList<>(actions.size());
        long bytes = 0;
        for (int i = 0; i < actions.size(); i++) {
            Operand.Path target = targets.paths().get(i);
            Value value = valueAfter(actions.get(i), target, item);
            if (value != null) {
                // Checked as it goes, since each of hundreds of actions can copy a large attribute.
                bytes += value.size();
                if (bytes > Items.MAX_BYTES) {
                    throw Items.tooLargeAfterUpdate();
                }
                Items.checkDepth(target.steps().size() - 1 + value.depth());
            }
            assigned.add(value);
        }
        return new Result(withMembers(item, targets.root(), assigned), assigned);
    }

    /** What UPDATED_NEW returns. */
    public Map<String, Value> updatedIn(Result result) {
        return targets.assemble(result.assigned()::get);
    }

    private static @Nullable Value valueAfter(Action action, Operand.Path target, Map<String, Value> item) {
        if (action.operand() == null) {
            return null;
        }
        Value given = action.operand().requiredIn(item);
        if (action.verb() == Verb.SET) {
            return given;
        }
        Value old = target.in(item);
        if (old == null) {
            return action.verb() == Verb.ADD ? given : null;
        }
        if (old.type() != given.type()) {
            throw Operand.wrongType();
        }
        if (old instanceof Value.SetOf set && given instanceof Value.SetOf other) {
            Value.SetOf changed = Value.SetOf.of(
                    set.type(),
                    action.verb() == Verb.ADD
                            ? Stream.concat(set.members().stream(), other.members().stream())
                            : set.members().stream().filter(member -> !other.contains(member)));
            return changed.members().isEmpty() ? null : changed;
        }
        // Only the legacy ADD gets here with a list.
        return old.type() == ValueType.L ? Operand.ListAppend.join(old, given) : Operand.Sum.of(old, false, given);
    }

    private static @Nullable Value changed(@Nullable Value old, PathTree.Node node, List<@Nullable Value> assigned) {
        if (node.isLeaf()) {
            return assigned.get(node.path());
        }
        if (old instanceof Value.MapOf map && node.elements().isEmpty()) {
            return new Value.MapOf(withMembers(map.entries(), node, assigned));
        }
        if (old instanceof Value.ListOf list && node.members().isEmpty()) {
            return new Value.ListOf(withElements(list.elements(), node, assigned));
        }
        throw TableError.VALIDATION.because(
                "The document path provided in the update expression is invalid for update");
    }

    private static Map<String, Value> withMembers(
            Map<String, Value> old, PathTree.Node node, List<@Nullable Value> assigned) {
        Map<String, Value> members = new LinkedHashMap<>(old);
        node.members()
                .forEach((name, member) -> members.compute(name, (same, value) -> changed(value, member, assigned)));
        return members;
    }

    /** Positions beyond the end append, in their order. */
    private static List<Value> withElements(List<Value> old, PathTree.Node node, List<@Nullable Value> assigned) {
        List<@Nullable Value> elements = new ArrayList<>(old);
        node.elements().forEach((index, element) -> {
            if (index < old.size()) {
                elements.set(index, changed(old.get(index), element, assigned));
            } else {
                elements.add(changed(null, element, assigned));
            }
        });
        return elements.stream().filter(Objects::nonNull).toList();
    }
}
