package io.khlong.internal.filter;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads one item of a policy's list of alternatives. */
record ConditionParser(Dialect dialect) {
    static final Set<String> OPERATORS =
            Set.of("anything-but", "cidr", "equals-ignore-case", "exists", "numeric", "prefix", "suffix", "wildcard");

    private static final Set<String> NEGATABLE = Set.of("prefix", "suffix", "wildcard", "equals-ignore-case");
    private static final double NUMBER_LIMIT = 1e9;
    private static final int MAX_STARS = 3;

    Condition parse(JsonNode item) {
        if (item.isArray()) {
            throw new InvalidPolicyException("Match value must be String, number, true, false, or null");
        }
        if (!item.isObject()) {
            return new Condition.Equal(Fields.valueOf(item));
        }
        String operator = onlyKey(item);
        return operation(operator, item.path(operator));
    }

    private static String onlyKey(JsonNode expression) {
        if (expression.size() != 1) {
            throw new InvalidPolicyException(
                    expression.isEmpty()
                            ? "Match expression name not found"
                            : "Only one key allowed in match expression");
        }
        return expression.propertyNames().iterator().next();
    }

    private Condition operation(String operator, JsonNode operand) {
        boolean caseless = dialect == Dialect.TRIGGER && operand.size() == 1 && operand.has("equals-ignore-case");
        if (caseless && (operator.equals("prefix") || operator.equals("suffix"))) {
            View view = operator.equals("prefix") ? View.CASELESS : View.CASELESS_REVERSED;
            return new Condition.StartsWith(new Condition.Anchor(
                    view, requireNonNull(view.spell(text(operator, operand.path("equals-ignore-case"))))));
        }
        return switch (operator) {
            case "prefix" -> new Condition.StartsWith(new Condition.Anchor(View.TEXT, text(operator, operand)));
            case "suffix" ->
                new Condition.StartsWith(new Condition.Anchor(View.REVERSED, View.reversed(text(operator, operand))));
            case "equals-ignore-case" -> new Condition.EqualIgnoringCase(View.caseless(text(operator, operand)));
            case "wildcard" -> wildcard(text(operator, operand));
            case "cidr" -> block(text(operator, operand));
            case "numeric" -> range(operand);
            case "anything-but" -> new Condition.AnythingBut(new AnyOf(excluded(operand)));
            case "exists" -> {
                if (!operand.isBoolean()) {
                    throw new InvalidPolicyException("exists match pattern must be either true or false.");
                }
                yield new Condition.Exists(operand.booleanValue());
            }
            default -> throw new InvalidPolicyException("Unrecognized match type " + Excerpt.of(operator));
        };
    }

    private static String text(String operator, JsonNode operand) {
        if (!operand.isString()) {
            throw new InvalidPolicyException(operator + " match pattern must be a string");
        }
        return operand.stringValue();
    }

    private List<Condition> excluded(JsonNode operand) {
        if (operand.isObject()) {
            String operator = onlyKey(operand);
            if (!NEGATABLE.contains(operator)) {
                throw new InvalidPolicyException("Unsupported anything-but pattern: " + Excerpt.of(operator));
            }
            return itemsOf(operand.path(operator))
                    .map(item -> operation(operator, item))
                    .toList();
        }
        if (!itemsOf(operand).allMatch(item -> item.isString() || item.isNumber())) {
            throw new InvalidPolicyException(
                    operand.isArray()
                            ? "Inside anything but list, start|null|boolean is not supported."
                            : "Value of anything-but must be an array or single string/number value.");
        }
        return itemsOf(operand).map(this::parse).toList();
    }

    private static Stream<JsonNode> itemsOf(JsonNode oneOrMany) {
        if (oneOrMany.isArray() && oneOrMany.isEmpty()) {
            throw new InvalidPolicyException("Empty arrays are not allowed");
        }
        return oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany);
    }

    private static Condition wildcard(String pattern) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < pattern.length(); i++) {
            char next = pattern.charAt(i);
            if (escaped && next != '*' && next != '\\') {
                throw new InvalidPolicyException("Invalid escape character at pos " + (i - 1));
            } else if (escaped || (next != '*' && next != '\\')) {
                piece.append(next);
                escaped = false;
            } else if (next == '\\') {
                escaped = true;
            } else if (piece.isEmpty() && !pieces.isEmpty()) {
                throw new InvalidPolicyException("Consecutive wildcard characters at pos " + (i - 1));
            } else {
                pieces.add(piece.toString());
                piece.setLength(0);
            }
        }
        if (escaped) {
            throw new InvalidPolicyException("Invalid escape character at pos " + (pattern.length() - 1));
        }
        if (pieces.size() > MAX_STARS) {
            throw new InvalidPolicyException("A wildcard pattern can not have more than " + MAX_STARS + " wildcards");
        }
        pieces.add(piece.toString());
        return pieces.size() == 1 ? new Condition.Equal(pieces.get(0)) : new Condition.Wildcard(pieces);
    }

    /** A block becomes a prefix of an address's bits, so that the index can look it up like any other prefix. */
    private static Condition block(String cidr) {
        String[] parts = cidr.split("/", -1);
        if (parts.length != 2) {
            throw new InvalidPolicyException("Malformed CIDR, one '/' required");
        }
        String bits = View.addressBits(parts[0]);
        if (bits == null) {
            throw new InvalidPolicyException("Nonstandard IP address: " + Excerpt.of(parts[0]));
        }
        if (!Alphabet.DIGITS.spells(parts[1], 9)) {
            throw new InvalidPolicyException("Malformed CIDR, mask bits must be an integer");
        }
        int mask = Integer.parseInt(parts[1]);
        if (mask >= bits.length()) {
            throw new InvalidPolicyException("IPv" + bits.charAt(0) + " mask bits must be <= " + (bits.length() - 1));
        }
        return new Condition.StartsWith(new Condition.Anchor(View.ADDRESS, bits.substring(0, 1 + mask)));
    }

    private Condition range(JsonNode terms) {
        if (!terms.isArray()) {
            throw new InvalidPolicyException("Value of numeric must be an array.");
        }
        if (!terms.path(0).isString()) {
            throw new InvalidPolicyException(
                    "Invalid member in numeric match: " + (terms.isEmpty() ? "]" : shown(terms.path(0))));
        }
        String first = terms.path(0).stringValue();
        Condition.Range range = comparison(first, terms.path(1));
        if (terms.size() == 2) {
            return range;
        }
        if (!first.startsWith(">") || terms.size() > 4) {
            throw new InvalidPolicyException("Too many elements in numeric expression");
        }
        if (!terms.path(2).isString()) {
            throw new InvalidPolicyException("Bad value in numeric range: " + shown(terms.path(2)));
        }
        String second = terms.path(2).stringValue();
        if (!second.equals("<") && !second.equals("<=")) {
            throw new InvalidPolicyException("Bad numeric range operator: " + Excerpt.of(second));
        }
        double highest = comparison(second, terms.path(3)).highest();
        if (terms.path(1).doubleValue() >= terms.path(3).doubleValue()) {
            throw new InvalidPolicyException("Bottom must be less than top");
        }
        return new Condition.Range(range.lowest(), highest);
    }

    private Condition.Range comparison(String operator, JsonNode operand) {
        if (!Set.of("=", "<", "<=", ">", ">=").contains(operator)) {
            throw new InvalidPolicyException("Unrecognized numeric range operator: " + Excerpt.of(operator));
        }
        if (!operand.isNumber()) {
            throw new InvalidPolicyException(
                    "Value of " + (operator.equals("=") ? "equals" : operator) + " must be numeric");
        }
        double number = (Double) Fields.valueOf(operand);
        if (dialect == Dialect.SNS && Math.abs(number) > NUMBER_LIMIT) {
            throw new InvalidPolicyException("Value must be between -1.0E9 and 1.0E9, inclusive");
        }
        return switch (operator) {
            case "<" -> new Condition.Range(Double.NEGATIVE_INFINITY, Math.nextDown(number));
            case "<=" -> new Condition.Range(Double.NEGATIVE_INFINITY, number);
            case ">" -> new Condition.Range(Math.nextUp(number), Double.POSITIVE_INFINITY);
            case ">=" -> new Condition.Range(number, Double.POSITIVE_INFINITY);
            default -> new Condition.Range(number, number);
        };
    }

    private static String shown(JsonNode node) {
        return Excerpt.of(node.toString());
    }
}
