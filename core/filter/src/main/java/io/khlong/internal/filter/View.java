package io.khlong.internal.filter;

import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A way to spell a value as text, chosen so that all the values that a condition accepts start alike. */
enum View {
    /** Every value is spelled as nothing. */
    ANY,
    TEXT,
    REVERSED,
    CASELESS,
    CASELESS_REVERSED,
    /** A number's bits, arranged so that they sort as numbers do. */
    NUMBER,
    /** An IP address's version, and then its bits. */
    ADDRESS;

    private static final int LONGEST_ADDRESS = 45;

    /** Null if the value is not of the kind that this view is for. */
    @Nullable
    String spell(Object value) {
        return switch (this) {
            case ANY -> "";
            case TEXT -> value instanceof String text ? text : null;
            case REVERSED -> value instanceof String text ? reversed(text) : null;
            case CASELESS -> value instanceof String text ? caseless(text) : null;
            case CASELESS_REVERSED -> value instanceof String text ? reversed(caseless(text)) : null;
            case NUMBER -> value instanceof Double number ? bitsOf(number) : null;
            case ADDRESS -> value instanceof String text ? addressBits(text) : null;
        };
    }

    static String reversed(String text) {
        char[] characters = new char[text.length()];
        for (int i = 0; i < characters.length; i++) {
            characters[i] = text.charAt(characters.length - 1 - i);
        }
        return new String(characters);
    }

    /** A character at a time, because Java takes quadratic time over a text of letters that grow, such as the sharp s. */
    static String caseless(String text) {
        if (text.chars().allMatch(character -> character < 0x80)) {
            return text.toLowerCase(Locale.ROOT);
        }
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints()
                .forEach(each -> folded.append(
                        Character.toString(each).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT)));
        return folded.toString();
    }

    static String bitsOf(double number) {
        long bits = Double.doubleToLongBits(number);
        String digits = Long.toBinaryString(bits < 0 ? ~bits : bits | Long.MIN_VALUE);
        return "0".repeat(Long.SIZE - digits.length()) + digits;
    }

    static @Nullable String addressBits(String text) {
        byte[] address = text.length() > LONGEST_ADDRESS ? null : NetUtil.createByteArrayFromIpAddressString(text);
        if (address == null) {
            return null;
        }
        String digits = new BigInteger(1, address).toString(2);
        return (address.length == 4 ? "4" : "6") + "0".repeat(address.length * Byte.SIZE - digits.length()) + digits;
    }
}
