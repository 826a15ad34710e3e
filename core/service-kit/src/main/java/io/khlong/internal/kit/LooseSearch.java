package io.khlong.internal.kit;

import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds a text as a person means it: in any letter case, however JSON is spaced, and also where JSON has escaped it,
 * as SNS's envelope does to a message.
 */
public final class LooseSearch {
    /** A JSON message in an envelope is escaped twice. */
    private static final int MAX_UNESCAPES = 2;

    private final String wanted;

    public LooseSearch(String text) {
        wanted = folded(text);
    }

    public boolean isEmpty() {
        return wanted.isEmpty();
    }

    /** The empty text is in every text. */
    public boolean isIn(@Nullable String text) {
        if (text == null || wanted.isEmpty()) {
            return text != null;
        }
        String form = text;
        for (int unescapes = 0; !TextSearch.contains(folded(form), wanted); unescapes++) {
            if (unescapes == MAX_UNESCAPES || form.indexOf('\\') < 0) {
                return false;
            }
            form = unescaped(form);
        }
        return true;
    }

    /** In upper case, since a letter's lower case can depend on its place in the word. */
    private static String folded(String text) {
        return text.replace(": ", ":").replace(", ", ",").toUpperCase(Locale.ROOT);
    }

    private static String unescaped(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        int at = 0;
        while (at < text.length()) {
            char letter = text.charAt(at++);
            int escape = letter == '\\' && at < text.length() ? "\"\\/bfnrt".indexOf(text.charAt(at)) : -1;
            if (escape >= 0) {
                letter = "\"\\/\b\f\n\r\t".charAt(escape);
                at++;
            } else if (letter == '\\' && isCodeUnitAt(text, at)) {
                letter = (char) HexFormat.fromHexDigits(text, at + 1, at + 5);
                at += 5;
            }
            plain.append(letter);
        }
        return plain.toString();
    }

    private static boolean isCodeUnitAt(String text, int at) {
        return at + 5 <= text.length()
                && text.charAt(at) == 'u'
                && text.substring(at + 1, at + 5).chars().allMatch(HexFormat::isHexDigit);
    }
}
