package io.khlong.internal.plugin.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A time on the command line: so long ago by the server's clock, or a date and time with its zone. */
public record Moment(long millis, boolean ago) {
    private static final Pattern AGE =
            Pattern.compile("(?:(\\d{1,6})d)?(?:(\\d{1,6})h)?(?:(\\d{1,8})m)?(?:(\\d{1,9})s)?");
    private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000};

    public long epochMillis(long now) {
        return Math.max(0, ago ? now - millis : millis);
    }

    /** For picocli. */
    public static final class Converter implements ITypeConverter<Moment> {
        @Override
        public Moment convert(String text) {
            Matcher age = AGE.matcher(text);
            if (!text.isEmpty() && age.matches()) {
                return new Moment(
                        IntStream.range(0, UNIT_MILLIS.length)
                                .mapToLong(unit -> UNIT_MILLIS[unit]
                                        * Long.parseLong(requireNonNullElse(age.group(unit + 1), "0")))
                                .sum(),
                        true);
            }
            try {
                return new Moment(
                        OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toEpochMilli(), false);
            } catch (DateTimeParseException | ArithmeticException e) {
                throw new TypeConversionException(
                        "'" + text
                                + "' is neither an age such as 90s, 15m, 2h or 1d12h, nor a time with its zone such as 2030-01-31T09:00Z");
            }
        }
    }
}
