package io.khlong.internal.tables.item;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.math.BigDecimal;

/** DynamoDB's numbers: decimals of up to 38 digits, from 1E-130 to below 1E+126. */
public final class Numbers {
    private static final int MAX_DIGITS = 38;
    private static final int MAX_EXPONENT = 125;
    private static final int MIN_EXPONENT = -130;
    /** Parsing takes quadratic time. The longest number, written out in full, has 170 characters. */
    private static final int MAX_CHARACTERS = 512;

    private static final Alphabet CHARACTERS = Alphabet.DIGITS.with("+-.eE");

    private Numbers() {}

    public static Value.Numeric parse(String text) {
        if (!CHARACTERS.spells(text, MAX_CHARACTERS)) {
            throw notANumber(text);
        }
        try {
            return of(new BigDecimal(text));
        } catch (NumberFormatException | ArithmeticException e) {
            throw notANumber(text);
        }
    }

    /** Refuses a number that would have to be rounded. */
    public static Value.Numeric of(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        if (exponentOf(stripped) > MAX_EXPONENT) {
            throw TableError.VALIDATION.because(
                    "Number overflow. Attempting to store a number with magnitude larger than supported range");
        }
        if (exponentOf(stripped) < MIN_EXPONENT) {
            throw TableError.VALIDATION.because(
                    "Number underflow. Attempting to store a number with magnitude smaller than supported range");
        }
        if (stripped.precision() > MAX_DIGITS) {
            throw TableError.VALIDATION.because("Attempting to store more than 38 significant digits in a Number");
        }
        return new Value.Numeric(stripped);
    }

    /** Bytes that sort as the numbers do. Those of one number never start those of another. */
    public static byte[] sortable(BigDecimal number) {
        if (number.signum() == 0) {
            return new byte[] {1};
        }
        byte[] digits = number.unscaledValue().abs().toString().getBytes(UTF_8);
        byte[] bytes = new byte[digits.length + 3];
        bytes[1] = (byte) (exponentOf(number) - MIN_EXPONENT);
        System.arraycopy(digits, 0, bytes, 2, digits.length);
        if (number.signum() > 0) {
            bytes[0] = 2;
        } else {
            for (int i = 1; i < bytes.length; i++) {
                bytes[i] = (byte) ~bytes[i];
            }
        }
        return bytes;
    }

    /** The power of ten of the first digit. */
    private static long exponentOf(BigDecimal number) {
        return number.precision() - 1L - number.scale();
    }

    private static Rejection notANumber(String text) {
        return TableError.VALIDATION.because("The parameter cannot be converted to a numeric value"
                + (text.isEmpty() ? "" : ": " + Excerpt.of(text)));
    }
}
