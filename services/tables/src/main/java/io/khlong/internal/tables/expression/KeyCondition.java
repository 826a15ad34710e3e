package io.khlong.internal.tables.expression;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.ItemCondition.Relation;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a query asks of one attribute of a key. */
public record KeyCondition(String attribute, Relation relation, List<Value> values) {
    /** For {@code :value < key}, which means {@code key > :value}. */
    private static final Map<Relation, Relation> MIRRORED = Map.of(
            Relation.EQ,
            Relation.EQ,
            Relation.LT,
            Relation.GT,
            Relation.LE,
            Relation.GE,
            Relation.GT,
            Relation.LT,
            Relation.GE,
            Relation.LE);

    /** Refuses whatever is allowed in other conditions but not on keys. */
    public static List<KeyCondition> allOf(ItemCondition condition) {
        List<KeyCondition> all = parts(condition).toList();
        if (all.stream().map(KeyCondition::attribute).distinct().count() < all.size()) {
            throw TableError.VALIDATION.because("KeyConditionExpressions must only contain one condition per key");
        }
        if (all.size() > 2) {
            throw TableError.VALIDATION.because("Conditions can be of length 1 or 2 only");
        }
        return all;
    }

    public static boolean allows(Relation relation) {
        return MIRRORED.containsKey(relation) || relation == Relation.BETWEEN || relation == Relation.BEGINS_WITH;
    }

    private static Stream<KeyCondition> parts(ItemCondition condition) {
        if (condition instanceof ItemCondition.Test test) {
            return Stream.of(of(test));
        }
        if (condition instanceof ItemCondition.Junction junction && junction.all()) {
            return junction.parts().stream().flatMap(KeyCondition::parts);
        }
        throw invalidOperator(condition instanceof ItemCondition.Not ? "NOT" : "OR");
    }

    private static KeyCondition of(ItemCondition.Test test) {
        if (!allows(test.relation())) {
            throw invalidOperator(test.relation().symbol);
        }
        Relation mirrored = MIRRORED.get(test.relation());
        return mirrored != null && test.subject() instanceof Operand.Constant constant
                ? new KeyCondition(attributeOf(test.arguments().get(0)), mirrored, List.of(constant.value()))
                : new KeyCondition(
                        attributeOf(test.subject()),
                        test.relation(),
                        test.arguments().stream().map(KeyCondition::valueOf).toList());
    }

    private static String attributeOf(Operand operand) {
        if (operand instanceof Operand.Size) {
            throw TableError.VALIDATION.because("KeyConditionExpressions cannot contain nested operations");
        }
        if (!(operand instanceof Operand.Path path)) {
            throw TableError.VALIDATION.because(
                    "Invalid condition in KeyConditionExpression: No key attribute specified");
        }
        if (path.steps().size() > 1) {
            throw TableError.VALIDATION.because("KeyConditionExpressions cannot have conditions on nested attributes");
        }
        return path.attribute();
    }

    private static Value valueOf(Operand operand) {
        if (operand instanceof Operand.Constant constant) {
            return constant.value();
        }
        throw TableError.VALIDATION.because(
                "Invalid condition in KeyConditionExpression: Multiple attribute names used in one condition");
    }

    private static Rejection invalidOperator(String operator) {
        return TableError.VALIDATION.because("Invalid operator used in KeyConditionExpression: " + operator);
    }
}
