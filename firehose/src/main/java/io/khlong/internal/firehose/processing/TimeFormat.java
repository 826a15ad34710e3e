package io.khlong.internal.firehose.processing;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The formats of C's {@code strftime} and {@code strptime}, in UTC and the C locale. */
final class TimeFormat {
    private static final Map<Character, String> SHORTHANDS = Map.of(
            'F',
            "%Y-%m-%d",
            'T',
            "%H:%M:%S",
            'X',
            "%H:%M:%S",
            'R',
            "%H:%M",
            'D',
            "%m/%d/%y",
            'x',
            "%m/%d/%y",
            'r',
            "%I:%M:%S %p",
            'c',
            "%a %b %e %H:%M:%S %Y",
            'n',
            "\n",
            't',
            "\t");

    private TimeFormat() {}

    static String format(LocalDateTime time, String pattern) {
        return formatter(pattern, time).format(time.atZone(ZoneId.of("UTC")));
    }

    /** As in jq, an offset in the text is read but not applied. */
    static LocalDateTime parse(String text, String pattern) {
        TemporalAccessor fields = formatter(pattern, null).parse(text);
        if (pattern.contains("%s")) {
            return LocalDateTime.ofEpochSecond(fields.getLong(ChronoField.INSTANT_SECONDS), 0, ZoneOffset.UTC);
        }
        return LocalDateTime.of(
                valueOf(fields, ChronoField.YEAR, 1900),
                valueOf(fields, ChronoField.MONTH_OF_YEAR, 1),
                valueOf(fields, ChronoField.DAY_OF_MONTH, 1),
                valueOf(fields, ChronoField.HOUR_OF_DAY, valueOf(fields, ChronoField.HOUR_OF_AMPM, 0)),
                valueOf(fields, ChronoField.MINUTE_OF_HOUR, 0),
                valueOf(fields, ChronoField.SECOND_OF_MINUTE, 0));
    }

    private static int valueOf(TemporalAccessor fields, ChronoField field, int fallback) {
        return fields.isSupported(field) ? fields.get(field) : fallback;
    }

    /** The time is the one to be written, or null for reading. */
    private static DateTimeFormatter formatter(String pattern, @Nullable LocalDateTime time) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        append(builder, pattern, time);
        return builder.toFormatter(Locale.US);
    }

    private static void append(DateTimeFormatterBuilder out, String pattern, @Nullable LocalDateTime time) {
        int next = 0;
        while (next < pattern.length()) {
            char character = pattern.charAt(next++);
            if (character != '%' || next == pattern.length()) {
                out.appendLiteral(character);
                continue;
            }
            boolean unpadded = pattern.charAt(next) == '-' && next + 1 < pattern.length();
            next += unpadded ? 2 : 1;
            char directive = pattern.charAt(next - 1);
            String shorthand = SHORTHANDS.get(directive);
            if (shorthand == null) {
                appendField(out, directive, unpadded, time);
            } else {
                append(out, shorthand, time);
            }
        }
    }

    private static void appendField(
            DateTimeFormatterBuilder out, char directive, boolean unpadded, @Nullable LocalDateTime time) {
        int width = unpadded ? 1 : 2;
        switch (directive) {
            case 'Y' -> out.appendValue(ChronoField.YEAR, 4, 10, SignStyle.NORMAL);
            case 'G' -> out.appendValue(IsoFields.WEEK_BASED_YEAR, 4, 10, SignStyle.NORMAL);
            case 'y' -> out.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
            case 'm' -> number(out, ChronoField.MONTH_OF_YEAR, width);
            case 'd' -> number(out, ChronoField.DAY_OF_MONTH, width);
            case 'e' -> number(out.padNext(width), ChronoField.DAY_OF_MONTH, 1);
            case 'j' -> number(out, ChronoField.DAY_OF_YEAR, unpadded ? 1 : 3);
            case 'H' -> number(out, ChronoField.HOUR_OF_DAY, width);
            case 'k' -> number(out.padNext(width), ChronoField.HOUR_OF_DAY, 1);
            case 'I' -> number(out, ChronoField.CLOCK_HOUR_OF_AMPM, width);
            case 'l' -> number(out.padNext(width), ChronoField.CLOCK_HOUR_OF_AMPM, 1);
            case 'M' -> number(out, ChronoField.MINUTE_OF_HOUR, width);
            case 'S' -> number(out, ChronoField.SECOND_OF_MINUTE, width);
            case 'V' -> number(out, IsoFields.WEEK_OF_WEEK_BASED_YEAR, width);
            case 'u' -> number(out, ChronoField.DAY_OF_WEEK, 1);
            case 's' -> out.appendValue(ChronoField.INSTANT_SECONDS);
            case 'a' -> out.appendText(ChronoField.DAY_OF_WEEK, TextStyle.SHORT);
            case 'A' -> out.appendText(ChronoField.DAY_OF_WEEK, TextStyle.FULL);
            case 'b', 'h' -> out.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
            case 'B' -> out.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.FULL);
            case 'p' -> out.appendText(ChronoField.AMPM_OF_DAY);
            case 'z' -> out.appendPattern(time == null ? "[XXX][XX]" : "xx");
            case 'Z' -> out.appendZoneText(TextStyle.SHORT);
            case '%' -> out.appendLiteral('%');
            default -> out.appendLiteral(computed(directive, time));
        }
    }

    private static void number(DateTimeFormatterBuilder out, TemporalField field, int width) {
        if (width == 1) {
            out.appendValue(field);
        } else {
            out.appendValue(field, width);
        }
    }

    /** The fields that Java has no name for, which can only be written. */
    private static String computed(char directive, @Nullable LocalDateTime time) {
        if (time == null || "wUWC".indexOf(directive) < 0) {
            throw new DateTimeException("%" + directive + " is not supported");
        }
        int weekday = time.getDayOfWeek().getValue();
        if (directive == 'w') {
            return String.valueOf(weekday % 7);
        }
        int daysIntoWeek = directive == 'U' ? weekday % 7 : weekday - 1;
        int number = directive == 'C' ? time.getYear() / 100 : (time.getDayOfYear() + 6 - daysIntoWeek) / 7;
        return String.format(Locale.ROOT, "%02d", number);
    }
}
