package io.khlong.internal.tables.expression;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.TableError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A cursor over the tokens of one expression. It also words that expression's errors. */
final class ExpressionTokens {
    private static final int MAX_BYTES = 4096;
    /** It bounds the stack of the parsers, the evaluator and the cluster's codec. */
    private static final int MAX_NESTING = 150;

    /** The last token is empty, and stands for the end. */
    private record Token(String text, int start) {}

    private final String parameter;
    private final String source;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private int nesting;

    ExpressionTokens(String parameter, String source) {
        this.parameter = parameter;
        this.source = source;
        if (Items.sizeOf(source) > MAX_BYTES) {
            throw invalid(
                    "Expression size has exceeded the maximum allowed size; expression size: " + Items.sizeOf(source));
        }
        int start = 0;
        while (start < source.length()) {
            int end = endOfToken(start);
            if (" \t\r\n".indexOf(source.charAt(start)) < 0) {
                tokens.add(new Token(source.substring(start, end), start));
            }
            start = end;
        }
        if (tokens.isEmpty()) {
            throw invalid("The expression can not be empty;");
        }
        tokens.add(new Token("", source.length()));
    }

    private int endOfToken(int start) {
        char first = source.charAt(start);
        if (first == '#' || first == ':' || isWordCharacter(first)) {
            return endOfWord(source, start + 1);
        }
        boolean pair =
                source.startsWith("<=", start) || source.startsWith(">=", start) || source.startsWith("<>", start);
        return pair ? start + 2 : source.offsetByCodePoints(start, 1);
    }

    static int endOfWord(String text, int from) {
        int end = from;
        while (end < text.length() && isWordCharacter(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isWordCharacter(char c) {
        return c < 0x80 && (Character.isLetterOrDigit(c) || c == '_');
    }

    static boolean isIdentifier(String token) {
        return !token.isEmpty() && token.charAt(0) < 0x80 && Character.isLetter(token.charAt(0));
    }

    String peek() {
        return peek(0);
    }

    String peek(int ahead) {
        return tokens.get(Math.min(position + ahead, tokens.size() - 1)).text();
    }

    String take() {
        return tokens.get(position++).text();
    }

    /** Steps over a symbol, or over a keyword in any case, if that comes next. */
    boolean accept(String wanted) {
        boolean found = is(peek(), wanted);
        if (found) {
            position++;
        }
        return found;
    }

    static boolean is(String token, String wanted) {
        return token.equalsIgnoreCase(wanted) && token.charAt(0) < 0x80;
    }

    void expect(String wanted) {
        if (!accept(wanted)) {
            throw syntaxError();
        }
    }

    boolean atEnd() {
        return peek().isEmpty();
    }

    void expectEnd() {
        if (!atEnd()) {
            throw syntaxError();
        }
    }

    <T> List<T> separatedBy(String separator, Supplier<T> part) {
        List<T> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (accept(separator));
        return parts;
    }

    <T> T nested(Supplier<T> part) {
        if (++nesting > MAX_NESTING) {
            throw invalid("The expression is nested more than " + MAX_NESTING + " levels deep;");
        }
        T parsed = part.get();
        nesting--;
        return parsed;
    }

    <T> T bracketed(Supplier<T> part) {
        expect("(");
        T parsed = nested(part);
        expect(")");
        return parsed;
    }

    /** The same for brackets that only group, which AWS does not allow to be doubled. */
    <T> T grouped(Supplier<T> part) {
        boolean doubled = peek(1).equals("(") && closingOf(1) + 1 == closingOf(0);
        T parsed = bracketed(part);
        if (doubled) {
            throw invalid("The expression has redundant parentheses;");
        }
        return parsed;
    }

    /** How far ahead the bracket closes that opens this far ahead. If it never does, the distance to the end. */
    int closingOf(int ahead) {
        int closing = ahead;
        for (int open = 1; open > 0 && !peek(closing).isEmpty(); ) {
            String token = peek(++closing);
            open += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        }
        return closing;
    }

    /** Blames the next token. */
    Rejection syntaxError() {
        Token after = tokens.get(Math.min(position + 1, tokens.size() - 1));
        String near = source.substring(
                tokens.get(Math.max(0, position - 1)).start(),
                after.start() + after.text().length());
        return invalid("Syntax error; token: \"" + (atEnd() ? "<EOF>" : peek()) + "\", near: \"" + near.strip() + "\"");
    }

    Rejection invalid(String detail) {
        return TableError.VALIDATION.because("Invalid " + parameter + ": " + detail);
    }
}
