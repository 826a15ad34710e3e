package io.khlong.internal.sqs.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.XmlText;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What any queue requires of a message. Each check throws a {@link Rejection} that names the fault. */
public final class MessageRules {
    public static final int MAX_BYTES = 1 << 20;

    public static final int MAX_ATTRIBUTES = 10;
    public static final int MAX_TRACE_HEADER_LENGTH = 4096;
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_NUMBER_DIGITS = 38;
    private static final int MAX_ID_LENGTH = 128;
    private static final Pattern ATTRIBUTE_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}_.-]+");
    private static final Pattern DATA_TYPE = Pattern.compile("(?s)(?:String|Number|Binary)(?:\\..+)?");
    private static final Pattern RESERVED_NAME = Pattern.compile("(?i)(?:aws|amazon)\\..*");
    private static final String ALLOWED_CHARACTERS =
            "#x9 | #xA | #xD | #x20 to #xD7FF | #xE000 to #xFFFD | #x10000 to #x10FFFF";

    private MessageRules() {}

    public static void checkBody(String body) {
        if (body.isEmpty()) {
            throw SqsError.missingParameter("MessageBody");
        }
        int forbidden = XmlText.indexOfForbidden(body);
        if (forbidden >= 0) {
            throw SqsError.INVALID_MESSAGE_CONTENTS.because("Invalid binary character '#x"
                    + Integer.toHexString(body.codePointAt(forbidden)).toUpperCase(Locale.ROOT)
                    + "' was found in the message body, the set of allowed characters is " + ALLOWED_CHARACTERS);
        }
    }

    /** For group, deduplication and attempt ids. */
    public static void checkId(String parameter, @Nullable String id) {
        if (id != null && !Alphabet.VISIBLE.spells(id, MAX_ID_LENGTH)) {
            throw SqsError.invalidParameter(
                    parameter,
                    id,
                    parameter + " can only include alphanumeric and punctuation characters. 1 to 128 in length.");
        }
    }

    public static void checkAttributeCount(int count) {
        if (count > MAX_ATTRIBUTES) {
            throw invalid("Number of message attributes [" + count + "] exceeds the allowed maximum [" + MAX_ATTRIBUTES
                    + "].");
        }
    }

    /** Checks an attribute, given whichever values the sender set. */
    public static MessageAttribute attribute(
            String name, String dataType, @Nullable String text, byte @Nullable [] binary) {
        checkAttributeName(name);
        if (dataType.length() > MAX_NAME_LENGTH
                || !DATA_TYPE.matcher(dataType).matches()
                || XmlText.indexOfForbidden(dataType) >= 0) {
            throw invalid("The type of message (user) attribute '" + name + "' is invalid. You must use only the "
                    + "following supported type prefixes: Binary, Number, String.");
        }
        String baseType = dataType.substring(0, "String".length());
        boolean isBinary = baseType.equals("Binary");
        byte[] value = isBinary ? binary : text == null ? null : text.getBytes(UTF_8);
        if (value == null || value.length == 0) {
            throw invalid("Message (user) attribute '" + name + "' must contain a non-empty value of type '" + baseType
                    + "'.");
        }
        if (text != null && binary != null && !text.isEmpty() && binary.length > 0) {
            throw invalid("Message (user) attribute '" + name + "' must contain a single value.");
        }
        if (text != null && XmlText.indexOfForbidden(text) >= 0) {
            throw invalid("Message (user) attribute '" + name + "' contains an invalid character. The set of allowed "
                    + "characters is " + ALLOWED_CHARACTERS);
        }
        if (text != null && baseType.equals("Number") && !isNumber(text)) {
            throw invalid("Can't cast the value of message (user) attribute '" + name + "' to a number.");
        }
        return new MessageAttribute(name, dataType, value);
    }

    private static void checkAttributeName(String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw invalid("Message (user) attribute name must be at most " + MAX_NAME_LENGTH + " characters long.");
        }
        if (!ATTRIBUTE_NAME.matcher(name).matches()
                || name.startsWith(".")
                || name.endsWith(".")
                || name.contains("..")) {
            throw invalid("Message (user) attribute name '" + name + "' is invalid. It can contain letters, digits, "
                    + "hyphens, underscores and dots, but no dot at either end or next to another.");
        }
        if (RESERVED_NAME.matcher(name).matches()) {
            throw invalid("You can't use message attribute names beginning with 'AWS.' or 'Amazon.'. These strings are "
                    + "reserved for internal use.");
        }
    }

    private static boolean isNumber(String text) {
        // Parsing is quadratic, and no number in range needs more characters.
        if (text.length() > 256 || !Alphabet.VISIBLE.spells(text)) {
            return false;
        }
        try {
            BigDecimal number = new BigDecimal(text).abs().stripTrailingZeros();
            return number.signum() == 0
                    || (number.precision() <= MAX_NUMBER_DIGITS
                            && number.compareTo(BigDecimal.ONE.scaleByPowerOfTen(-128)) >= 0
                            && number.compareTo(BigDecimal.ONE.scaleByPowerOfTen(126)) <= 0);
        } catch (NumberFormatException | ArithmeticException e) {
            return false;
        }
    }

    private static Rejection invalid(String message) {
        return SqsError.INVALID_PARAMETER_VALUE.because(message);
    }
}
