package io.khlong.internal.tables.expression;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.ItemCondition.Relation;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.wire.text.Excerpt;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a condition, a filter or a key condition. NOT binds more tightly than AND, and AND than OR. */
public final class ConditionExpression {
    private static final List<Relation> INFIX = List.of(
            Relation.EQ,
            Relation.NE,
            Relation.LT,
            Relation.LE,
            Relation.GT,
            Relation.GE,
            Relation.BETWEEN,
            Relation.IN);
    private static final List<Relation> FUNCTIONS =
            List.of(Relation.EXISTS, Relation.NOT_EXISTS, Relation.HAS_TYPE, Relation.BEGINS_WITH, Relation.CONTAINS);

    private final ExpressionTokens tokens;
    private final OperandParser operands;

    private ConditionExpression(ExpressionTokens tokens, Placeholders placeholders) {
        this.tokens = tokens;
        this.operands = new OperandParser(tokens, placeholders);
    }

    /** {@code parameter} names the expression in errors. */
    public static ItemCondition parse(String parameter, String source, Placeholders placeholders) {
        ExpressionTokens tokens = new ExpressionTokens(parameter, source);
        ItemCondition condition = new ConditionExpression(tokens, placeholders).disjunction();
        tokens.expectEnd();
        return condition;
    }

    private ItemCondition disjunction() {
        return ItemCondition.Junction.of(false, tokens.separatedBy("OR", this::conjunction));
    }

    private ItemCondition conjunction() {
        return ItemCondition.Junction.of(true, tokens.separatedBy("AND", this::term));
    }

    private ItemCondition term() {
        if (tokens.accept("NOT")) {
            return new ItemCondition.Not(tokens.nested(this::term));
        }
        // A bracket opens an operand instead if a comparison follows it.
        if (tokens.peek().equals("(") && named(INFIX, tokens.peek(tokens.closingOf(0) + 1)) == null) {
            return tokens.grouped(this::disjunction);
        }
        String name = operands.nextFunction();
        Relation function = name == null ? null : named(FUNCTIONS, name);
        return function == null ? comparison() : call(function);
    }

    private static @Nullable Relation named(List<Relation> relations, String token) {
        for (Relation relation : relations) {
            if (ExpressionTokens.is(token, relation.symbol)) {
                return relation;
            }
        }
        return null;
    }

    private ItemCondition call(Relation function) {
        boolean unary = function == Relation.EXISTS || function == Relation.NOT_EXISTS;
        List<Operand> all = operands.arguments(unary ? 1 : 2, this::operand);
        if (named(INFIX, tokens.peek()) != null) {
            throw misused(function.symbol);
        }
        if (unary) {
            operands.requirePath(all.get(0), function.symbol);
        } else if (function == Relation.BEGINS_WITH) {
            all.forEach(each ->
                    operands.requireType(each, function.symbol, type -> type == ValueType.S || type == ValueType.B));
        } else if (function == Relation.HAS_TYPE) {
            checkTypeName(operands.requireType(all.get(1), function.symbol, ValueType.S::equals));
        }
        return test(all.get(0), function, all.subList(1, all.size()));
    }

    private void checkTypeName(Operand operand) {
        if (operand instanceof Operand.Constant constant
                && constant.value() instanceof Value.Text name
                && Stream.of(ValueType.values()).noneMatch(type -> type.name().equals(name.text()))) {
            throw tokens.invalid("Invalid attribute type name found; type: " + Excerpt.of(name.text())
                    + ", valid types: { B,NULL,SS,BOOL,L,BS,N,NS,S,M }");
        }
    }

    private ItemCondition comparison() {
        Operand subject = operand();
        Relation relation = named(INFIX, tokens.peek());
        if (relation == null) {
            throw subject instanceof Operand.Size ? misused("size") : tokens.syntaxError();
        }
        tokens.take();
        List<Operand> arguments = switch (relation) {
            case IN -> candidates();
            case BETWEEN -> bounds();
            default -> List.of(operand());
        };
        if (relation != Relation.EQ && relation != Relation.NE && relation != Relation.IN) {
            operands.requireType(subject, relation.symbol, ValueType::isOrdered);
            arguments.forEach(each -> operands.requireType(each, relation.symbol, ValueType::isOrdered));
        }
        if (relation == Relation.BETWEEN
                && arguments.get(0) instanceof Operand.Constant lower
                && arguments.get(1) instanceof Operand.Constant upper) {
            checkBounds(lower.value(), upper.value());
        }
        return test(subject, relation, arguments);
    }

    private List<Operand> candidates() {
        List<Operand> candidates = tokens.bracketed(() -> tokens.separatedBy(",", this::operand));
        if (candidates.size() > ItemCondition.MAX_CANDIDATES) {
            throw tokens.invalid(
                    "The IN operator is provided with too many operands; number of operands: " + candidates.size());
        }
        return candidates;
    }

    private List<Operand> bounds() {
        Operand lower = operand();
        tokens.expect("AND");
        return List.of(lower, operand());
    }

    private void checkBounds(Value lower, Value upper) {
        boolean alike = lower.type() == upper.type();
        if (!alike || Value.compare(lower, upper) > 0) {
            throw tokens.invalid("The BETWEEN operator requires "
                    + (alike
                            ? "upper bound to be greater than or equal to lower bound"
                            : "same data type for lower and upper bounds")
                    + "; lower bound operand: " + shown(lower) + ", upper bound operand: " + shown(upper));
        }
    }

    private static String shown(Value value) {
        String content = value instanceof Value.Text text
                ? text.text()
                : value instanceof Value.Numeric numeric
                        ? numeric.number().toPlainString()
                        : Base64.getEncoder().encodeToString(((Value.Binary) value).bytes());
        return "AttributeValue: {" + value.type() + ":" + Excerpt.of(content) + "}";
    }

    private ItemCondition test(Operand subject, Relation relation, List<Operand> arguments) {
        if (subject instanceof Operand.Path path && arguments.contains(path)) {
            throw tokens.invalid(
                    "The first operand must be distinct from the remaining operands for this operator or function; operator: "
                            + relation.symbol + ", first operand: " + path.shown());
        }
        return new ItemCondition.Test(subject, relation, arguments);
    }

    private Operand operand() {
        if (tokens.peek().equals("(")) {
            return tokens.grouped(this::operand);
        }
        String function = operands.nextFunction();
        if (function == null) {
            return operands.pathOrConstant();
        }
        if (!function.equals("size")) {
            throw named(FUNCTIONS, function) != null
                    ? misused(function)
                    : tokens.invalid("The function is not allowed in a condition expression; function: " + function);
        }
        Operand measured = operands.arguments(1, this::operand).get(0);
        return new Operand.Size(operands.requireType(
                measured, function, type -> type != ValueType.N && type != ValueType.BOOL && type != ValueType.NULL));
    }

    private Rejection misused(String function) {
        return tokens.invalid(
                "The function is not allowed to be used this way in an expression; function: " + function);
    }
}
