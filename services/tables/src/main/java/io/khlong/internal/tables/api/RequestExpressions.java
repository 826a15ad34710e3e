package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.ConditionExpression;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemUpdate;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.expression.Placeholders;
import io.khlong.internal.tables.expression.ProjectionExpression;
import io.khlong.internal.tables.expression.UpdateExpression;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.AttributeValueUpdate;
import io.khlong.internal.tables.model.Condition;
import io.khlong.internal.tables.model.ExpectedAttributeValue;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the expressions of one request, or the legacy parameters that stand in for them. A request cannot mix the two.
 * {@link #finish} comes last.
 */
final class RequestExpressions {
    private final Placeholders placeholders;
    private final boolean hasNames;
    private final boolean hasValues;
    private final List<String> legacy = new ArrayList<>(0);
    private final List<String> expressions = new ArrayList<>(0);

    RequestExpressions(@Nullable Map<String, String> names, @Nullable Map<String, AttributeValue> values) {
        this.hasNames = names != null;
        this.hasValues = values != null;
        if (names != null) {
            names.values().forEach(AttributeValues::text);
        }
        this.placeholders = new Placeholders(names, values == null ? null : read(values));
    }

    private static Map<String, Value> read(Map<String, AttributeValue> given) {
        Map<String, Value> values = new LinkedHashMap<>();
        given.forEach((key, value) -> {
            try {
                values.put(key, AttributeValues.read(value));
            } catch (Rejection e) {
                throw TableError.VALIDATION.because("ExpressionAttributeValues contains invalid value: "
                        + e.getMessage() + " for key " + Excerpt.of(key));
            }
        });
        return values;
    }

    @Nullable
    ItemCondition condition(
            @Nullable String expression,
            @Nullable Map<String, ExpectedAttributeValue> expected,
            @Nullable String operator) {
        return conditionOr(
                "ConditionExpression",
                expression,
                "Expected",
                expected,
                operator,
                given -> LegacyParameters.expected(given, operator));
    }

    @Nullable
    ItemCondition filter(
            @Nullable String expression,
            String legacyName,
            @Nullable Map<String, Condition> conditions,
            @Nullable String operator) {
        return conditionOr(
                "FilterExpression",
                expression,
                legacyName,
                conditions,
                operator,
                given -> LegacyParameters.filter(given, operator));
    }

    private <T> @Nullable ItemCondition conditionOr(
            String name,
            @Nullable String expression,
            String legacyName,
            @Nullable Map<String, T> conditions,
            @Nullable String operator,
            Function<Map<String, T>, @Nullable ItemCondition> translation) {
        note(name, expression, legacyName, conditions);
        if (operator != null) {
            legacy.add("ConditionalOperator");
            if (expression == null && (conditions == null || conditions.isEmpty())) {
                throw TableError.VALIDATION.because("ConditionalOperator cannot be used without Filter or Expected");
            }
        }
        if (expression != null) {
            return ConditionExpression.parse(name, expression, placeholders);
        }
        return conditions == null ? null : translation.apply(conditions);
    }

    List<KeyCondition> keyConditions(@Nullable String expression, @Nullable Map<String, Condition> conditions) {
        String name = "KeyConditionExpression";
        note(name, expression, "KeyConditions", conditions);
        if (expression != null) {
            return KeyCondition.allOf(ConditionExpression.parse(name, expression, placeholders));
        }
        if (conditions == null) {
            throw TableError.VALIDATION.because(
                    "Either the KeyConditions or KeyConditionExpression parameter must be specified in the request.");
        }
        return LegacyParameters.keyConditions(conditions);
    }

    ItemUpdate update(@Nullable String expression, @Nullable Map<String, AttributeValueUpdate> updates) {
        note("UpdateExpression", expression, "AttributeUpdates", updates);
        return expression != null
                ? UpdateExpression.parse(expression, placeholders)
                : LegacyParameters.updates(requireNonNullElse(updates, Map.of()));
    }

    @Nullable
    PathTree projection(@Nullable String expression, @Nullable List<String> names) {
        note("ProjectionExpression", expression, "AttributesToGet", names);
        if (expression != null) {
            return ProjectionExpression.parse(expression, placeholders);
        }
        return names == null ? null : LegacyParameters.projection(names);
    }

    private void note(String name, @Nullable String expression, String legacyName, @Nullable Object legacyValue) {
        if (expression != null) {
            expressions.add(name);
        }
        if (legacyValue != null) {
            legacy.add(legacyName);
        }
    }

    /** Checks the request as a whole, and passes on what was made of it. */
    <T> T finish(T result) {
        if (!legacy.isEmpty() && !expressions.isEmpty()) {
            throw TableError.VALIDATION.because(
                    "Can not use both expression and non-expression parameters in the same request: Non-expression parameters: {"
                            + String.join(", ", legacy) + "} Expression parameters: {" + String.join(", ", expressions)
                            + "}");
        }
        if (expressions.isEmpty() && (hasNames || hasValues)) {
            throw TableError.VALIDATION.because("ExpressionAttribute" + (hasNames ? "Names" : "Values")
                    + " can only be specified when using expressions");
        }
        placeholders.checkAllUsed();
        return result;
    }
}
