package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemCondition.Relation;
import io.khlong.internal.tables.expression.ItemUpdate;
import io.khlong.internal.tables.expression.ItemUpdate.Verb;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.expression.Operand;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.AttributeValueUpdate;
import io.khlong.internal.tables.model.Condition;
import io.khlong.internal.tables.model.ExpectedAttributeValue;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Translates the parameters that came before expressions into what expressions parse to. Every Java KCL writes them. */
final class LegacyParameters {
    private LegacyParameters() {}

    /** {@code Expected}. */
    static @Nullable ItemCondition expected(Map<String, ExpectedAttributeValue> expected, @Nullable String operator) {
        return joined(expected, operator, LegacyParameters::expectation);
    }

    /** {@code QueryFilter} or {@code ScanFilter}. */
    static @Nullable ItemCondition filter(Map<String, Condition> conditions, @Nullable String operator) {
        return joined(
                conditions,
                operator,
                (name, condition) -> comparison(name, condition.comparisonOperator(), condition.attributeValueList()));
    }

    static List<KeyCondition> keyConditions(Map<String, Condition> conditions) {
        ItemCondition all = filter(conditions, null);
        if (all == null) {
            throw TableError.VALIDATION.because("Conditions can be of length 1 or 2 only");
        }
        if (conditions.values().stream()
                .map(Condition::comparisonOperator)
                .anyMatch(operator -> !KeyCondition.allows(relationOf(operator)))) {
            throw TableError.VALIDATION.because("Attempted conditional constraint is not an indexable operation");
        }
        return KeyCondition.allOf(all);
    }

    private static <T> @Nullable ItemCondition joined(
            Map<String, T> given, @Nullable String operator, BiFunction<String, T, ItemCondition> reader) {
        List<ItemCondition> parts = new ArrayList<>();
        given.forEach((name, each) -> parts.add(reader.apply(name, each)));
        return parts.isEmpty() ? null : ItemCondition.Junction.of(!"OR".equals(operator), parts);
    }

    private static ItemCondition expectation(String name, ExpectedAttributeValue expected) {
        AttributeValue value = expected.value();
        String operator = expected.comparisonOperator();
        List<AttributeValue> values = expected.attributeValueList();
        if (value != null && values != null) {
            throw invalid("Value and AttributeValueList cannot be used together", name);
        }
        if (operator != null) {
            if (expected.exists() != null) {
                throw invalid("Exists and ComparisonOperator cannot be used together", name);
            }
            return comparison(name, operator, value == null ? values : List.of(value));
        }
        if (values != null) {
            throw invalid("AttributeValueList can only be used with a ComparisonOperator", name);
        }
        if (Boolean.FALSE.equals(expected.exists())) {
            if (value != null) {
                throw invalid("Value cannot be used when Exists is false", name);
            }
            return comparison(name, "NULL", null);
        }
        if (value == null) {
            throw invalid("Value must be provided when Exists is " + expected.exists(), name);
        }
        return comparison(name, "EQ", List.of(value));
    }

    private static Rejection invalid(String fault, String name) {
        return TableError.invalidParameter(fault + " for Attribute: " + Excerpt.of(name));
    }

    private static Relation relationOf(String operator) {
        return switch (operator) {
            case "NULL" -> Relation.NOT_EXISTS;
            case "NOT_NULL" -> Relation.EXISTS;
            case "NOT_CONTAINS" -> Relation.CONTAINS;
            default -> Relation.valueOf(operator);
        };
    }

    private static ItemCondition comparison(String name, String operator, @Nullable List<AttributeValue> given) {
        List<Value> values = given == null
                ? List.of()
                : given.stream().map(AttributeValues::read).toList();
        Relation relation = relationOf(operator);
        checkOperands(operator, relation, values);
        Operand path = Operand.Path.of(AttributeValues.name(name));
        ItemCondition test = new ItemCondition.Test(
                path,
                relation,
                values.stream().<Operand>map(Operand.Constant::new).toList());
        return operator.equals("NOT_CONTAINS")
                ? new ItemCondition.Junction(
                        true, List.of(comparison(name, "NOT_NULL", null), new ItemCondition.Not(test)))
                : test;
    }

    private static void checkOperands(String operator, Relation relation, List<Value> values) {
        boolean countFits = switch (relation) {
            case EXISTS, NOT_EXISTS -> values.isEmpty();
            case BETWEEN -> values.size() == 2;
            case IN -> !values.isEmpty() && values.size() <= ItemCondition.MAX_CANDIDATES;
            default -> values.size() == 1;
        };
        if (!countFits) {
            throw TableError.invalidParameter(
                    "Invalid number of argument(s) for the " + operator + " ComparisonOperator");
        }
        for (Value value : values) {
            ValueType type = value.type();
            boolean typeFits = switch (relation) {
                case EQ, NE -> true;
                case BEGINS_WITH -> type == ValueType.S || type == ValueType.B;
                case CONTAINS -> type.isOrdered() || type == ValueType.BOOL || type == ValueType.NULL;
                default -> type.isOrdered();
            };
            if (!typeFits) {
                throw TableError.invalidParameter(
                        "ComparisonOperator " + operator + " is not valid for " + type + " AttributeValue type");
            }
            if (type != values.get(0).type()) {
                throw TableError.invalidParameter("AttributeValues inside AttributeValueList must be of same type");
            }
        }
        if (relation == Relation.BETWEEN && Value.compare(values.get(0), values.get(1)) > 0) {
            throw TableError.VALIDATION.because(
                    "The BETWEEN condition was provided a range where the lower bound is greater than the upper bound");
        }
    }

    /** {@code AttributeUpdates}. As AWS documents, deletions alone do not make an item. */
    static ItemUpdate updates(Map<String, AttributeValueUpdate> updates) {
        List<ItemUpdate.Action> actions =
                updates.values().stream().map(LegacyParameters::action).toList();
        boolean createsItem = updates.isEmpty()
                || actions.stream().anyMatch(action -> action.verb() == Verb.SET || action.verb() == Verb.ADD);
        return new ItemUpdate(paths(updates.keySet(), "AttributeUpdates"), actions, createsItem);
    }

    private static ItemUpdate.Action action(AttributeValueUpdate update) {
        String action = requireNonNullElse(update.action(), "PUT");
        if (update.value() == null) {
            if (!action.equals("DELETE")) {
                throw TableError.invalidParameter("Only DELETE action is allowed when no attribute value is specified");
            }
            return new ItemUpdate.Action(Verb.REMOVE, null);
        }
        Value value = AttributeValues.read(update.value());
        Verb verb = action.equals("PUT") ? Verb.SET : Verb.valueOf(action);
        if (verb == Verb.DELETE && !value.type().isSet()) {
            throw TableError.invalidParameter("DELETE action with value is not supported for the type " + value.type());
        }
        if (verb == Verb.ADD && !value.type().isSet() && value.type() != ValueType.N && value.type() != ValueType.L) {
            throw TableError.invalidParameter("ADD action is not supported for the type " + value.type());
        }
        return new ItemUpdate.Action(verb, new Operand.Constant(value));
    }

    /** {@code AttributesToGet}. */
    static PathTree projection(List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw TableError.invalidParameter("Duplicate value in attribute name: " + Excerpt.of(name));
            }
        }
        return paths(names, "AttributesToGet");
    }

    private static PathTree paths(Collection<String> names, String parameter) {
        return PathTree.of(
                names.stream().map(AttributeValues::name).map(Operand.Path::of).toList(), parameter);
    }
}
