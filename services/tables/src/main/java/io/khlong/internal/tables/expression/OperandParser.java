package io.khlong.internal.tables.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.wire.text.Alphabet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the paths, values and function calls of any kind of expression. */
final class OperandParser {
    /** The words that AWS's guide lists as reserved. */
    private static final Set<String> RESERVED = reservedWords();
    /** These belong to the grammar, so AWS reports a syntax error for them instead. */
    private static final Set<String> KEYWORDS = Set.of("ADD", "AND", "BETWEEN", "DELETE", "IN", "NOT", "OR", "SET");

    private static final Set<String> FUNCTIONS = Set.of(
            "attribute_exists",
            "attribute_not_exists",
            "attribute_type",
            "begins_with",
            "contains",
            "if_not_exists",
            "list_append",
            "size");

    private final ExpressionTokens tokens;
    private final Placeholders placeholders;

    OperandParser(ExpressionTokens tokens, Placeholders placeholders) {
        this.tokens = tokens;
        this.placeholders = placeholders;
    }

    private static Set<String> reservedWords() {
        try (InputStream words = OperandParser.class.getResourceAsStream("reserved-words.txt")) {
            return Set.of(new String(requireNonNull(words).readAllBytes(), UTF_8).split("\\s+", 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Operand.Path path() {
        List<Operand.Step> steps = new ArrayList<>();
        do {
            steps.add(new Operand.Step(name(), 0));
            while (tokens.accept("[")) {
                steps.add(new Operand.Step(null, index()));
                tokens.expect("]");
            }
        } while (tokens.accept("."));
        if (steps.size() > Items.MAX_DEPTH) {
            throw tokens.invalid("The document path has too many nesting levels; nesting levels: " + steps.size());
        }
        return new Operand.Path(steps);
    }

    private String name() {
        String token = tokens.peek();
        if (token.length() > 1 && token.startsWith("#")) {
            String name = placeholders.name(tokens.take());
            if (name == null) {
                throw tokens.invalid(
                        "An expression attribute name used in the document path is not defined; attribute name: "
                                + token);
            }
            return name;
        }
        String word = token.toUpperCase(Locale.ROOT);
        if (!ExpressionTokens.isIdentifier(token) || KEYWORDS.contains(word)) {
            throw tokens.syntaxError();
        }
        if (RESERVED.contains(word)) {
            throw tokens.invalid("Attribute name is a reserved keyword; reserved keyword: " + token);
        }
        return tokens.take();
    }

    private int index() {
        if (!Alphabet.DIGITS.spells(tokens.peek())) {
            throw tokens.syntaxError();
        }
        BigInteger index = new BigInteger(tokens.take());
        if (index.bitLength() >= Integer.SIZE) {
            throw tokens.invalid("List index is not within the allowable range; index: [" + index + "]");
        }
        return index.intValue();
    }

    Operand.Constant constant() {
        String token = tokens.peek();
        if (token.length() < 2 || !token.startsWith(":")) {
            throw tokens.syntaxError();
        }
        Value value = placeholders.value(tokens.take());
        if (value == null) {
            throw tokens.invalid(
                    "An expression attribute value used in expression is not defined; attribute value: " + token);
        }
        return new Operand.Constant(value);
    }

    Operand pathOrConstant() {
        return tokens.peek().startsWith(":") ? constant() : path();
    }

    /** The name of the function whose call comes next, if one does. */
    @Nullable
    String nextFunction() {
        String name = tokens.peek();
        if (!tokens.peek(1).equals("(") || !ExpressionTokens.isIdentifier(name)) {
            return null;
        }
        if (!FUNCTIONS.contains(name)) {
            throw tokens.invalid("Invalid function name; function: " + name);
        }
        return name;
    }

    /** Reads a whole call. */
    List<Operand> arguments(int count, Supplier<Operand> argument) {
        String function = tokens.take();
        List<Operand> arguments = tokens.bracketed(() -> tokens.separatedBy(",", argument));
        if (arguments.size() != count) {
            throw tokens.invalid("Incorrect number of operands for operator or function; operator or function: "
                    + function + ", number of operands: " + arguments.size());
        }
        return arguments;
    }

    Operand.Path requirePath(Operand operand, String function) {
        if (operand instanceof Operand.Path path) {
            return path;
        }
        throw tokens.invalid("Operator or function requires a document path; operator or function: " + function);
    }

    /** Checks an operand whose type is known without an item. */
    Operand requireType(Operand operand, String operator, Predicate<ValueType> allowed) {
        ValueType type = operand instanceof Operand.Constant constant
                ? constant.value().type()
                : operand instanceof Operand.Size ? ValueType.N : null;
        if (type != null && !allowed.test(type)) {
            throw tokens.invalid("Incorrect operand type for operator or function; operator or function: " + operator
                    + ", operand type: " + type);
        }
        return operand;
    }
}
