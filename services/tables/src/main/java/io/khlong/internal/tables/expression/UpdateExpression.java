package io.khlong.internal.tables.expression;

import io.khlong.internal.tables.expression.ItemUpdate.Verb;
import io.khlong.internal.tables.item.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Parses an update: up to four clauses, in any order. */
public final class UpdateExpression {
    private static final String PARAMETER = "UpdateExpression";
    private static final Map<ValueType, String> TYPE_WORDS = Map.of(
            ValueType.S,
            "STRING",
            ValueType.N,
            "NUMBER",
            ValueType.B,
            "BINARY",
            ValueType.M,
            "MAP",
            ValueType.L,
            "LIST",
            ValueType.NULL,
            "NULL",
            ValueType.BOOL,
            "BOOLEAN");

    private final ExpressionTokens tokens;
    private final OperandParser operands;
    private final List<Operand.Path> targets = new ArrayList<>();
    private final List<ItemUpdate.Action> actions = new ArrayList<>();

    private UpdateExpression(ExpressionTokens tokens, Placeholders placeholders) {
        this.tokens = tokens;
        this.operands = new OperandParser(tokens, placeholders);
    }

    public static ItemUpdate parse(String source, Placeholders placeholders) {
        UpdateExpression parser = new UpdateExpression(new ExpressionTokens(PARAMETER, source), placeholders);
        while (!parser.tokens.atEnd()) {
            parser.clause();
        }
        return new ItemUpdate(PathTree.of(parser.targets, PARAMETER), parser.actions, true);
    }

    private void clause() {
        Verb verb = verb();
        if (actions.stream().anyMatch(earlier -> earlier.verb() == verb)) {
            throw tokens.invalid("The \"" + verb + "\" section can only be used once in an update expression;");
        }
        do {
            targets.add(operands.path());
            actions.add(new ItemUpdate.Action(
                    verb,
                    switch (verb) {
                        case SET -> assigned();
                        case REMOVE -> null;
                        case ADD, DELETE -> amount(verb);
                    }));
        } while (tokens.accept(","));
    }

    private Verb verb() {
        for (Verb verb : Verb.values()) {
            if (tokens.accept(verb.name())) {
                return verb;
            }
        }
        throw tokens.syntaxError();
    }

    private Operand amount(Verb verb) {
        Operand.Constant amount = operands.constant();
        ValueType type = amount.value().type();
        if (!type.isSet() && !(verb == Verb.ADD && type == ValueType.N)) {
            throw tokens.invalid("Incorrect operand type for operator or function; operator: " + verb
                    + ", operand type: " + TYPE_WORDS.get(type) + ", typeSet: ALLOWED_FOR_" + verb + "_OPERAND");
        }
        return amount;
    }

    private Operand assigned() {
        tokens.expect("=");
        return sum();
    }

    /** There is at most one operator, so brackets can stand around the whole sum or around an operand. */
    private Operand sum() {
        if (tokens.peek().equals("(") && !isSign(tokens.peek(tokens.closingOf(0) + 1))) {
            return tokens.grouped(this::sum);
        }
        Operand left = operand();
        if (!isSign(tokens.peek())) {
            return left;
        }
        String sign = tokens.take();
        return new Operand.Sum(
                operands.requireType(left, sign, ValueType.N::equals),
                sign.equals("-"),
                operands.requireType(operand(), sign, ValueType.N::equals));
    }

    private static boolean isSign(String token) {
        return token.equals("+") || token.equals("-");
    }

    private Operand operand() {
        if (tokens.peek().equals("(")) {
            return tokens.grouped(this::operand);
        }
        String function = operands.nextFunction();
        if (function == null) {
            return operands.pathOrConstant();
        }
        if (function.equals("if_not_exists")) {
            List<Operand> both = operands.arguments(2, this::operand);
            return new Operand.IfNotExists(operands.requirePath(both.get(0), function), both.get(1));
        }
        if (function.equals("list_append")) {
            List<Operand> both = operands.arguments(2, this::operand);
            both.forEach(list -> operands.requireType(list, function, ValueType.L::equals));
            return new Operand.ListAppend(both.get(0), both.get(1));
        }
        throw tokens.invalid("The function is not allowed in an update expression; function: " + function);
    }
}
