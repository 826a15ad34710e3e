package io.khlong.internal.firehose.processing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** jq's date functions, which the library lacks and nearly every partition query uses. Local time is UTC. */
final class JqDates {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final String ISO_8601 = "%Y-%m-%dT%H:%M:%SZ";
    private static final int TIME_FIELDS = 6;

    private interface Conversion {
        JsonNode apply(JsonNode input, String format);
    }

    private JqDates() {}

    static void addTo(Scope scope) {
        Conversion format = (input, pattern) -> NODES.textNode(TimeFormat.format(timeOf(input), pattern));
        Conversion parse = (input, pattern) -> brokenDown(TimeFormat.parse(textOf(input), pattern));
        List.of("strftime", "strflocaltime").forEach(name -> addWithFormat(scope, name, format));
        addWithFormat(scope, "strptime", parse);
        List.of("gmtime", "localtime").forEach(name -> add(scope, name, (input, unused) -> brokenDown(timeOf(input))));
        add(scope, "mktime", (input, unused) -> seconds(timeOf(input)));
        List.of("todate", "todateiso8601", "date").forEach(name -> add(scope, name, format));
        List.of("fromdate", "fromdateiso8601")
                .forEach(name ->
                        add(scope, name, (input, pattern) -> seconds(TimeFormat.parse(textOf(input), pattern))));
    }

    private static void add(Scope scope, String name, Conversion conversion) {
        scope.addFunction(
                name,
                0,
                (within, arguments, input, path, output, version) ->
                        output.emit(apply(name, conversion, input, NODES.textNode(ISO_8601)), null));
    }

    private static void addWithFormat(Scope scope, String name, Conversion conversion) {
        scope.addFunction(
                name,
                1,
                (within, arguments, input, path, output, version) -> arguments
                        .get(0)
                        .apply(within, input, format -> output.emit(apply(name, conversion, input, format), null)));
    }

    /** Fails as jq's own functions do, so that {@code try} and {@code ?} work. */
    private static JsonNode apply(String name, Conversion conversion, JsonNode input, JsonNode format)
            throws JsonQueryException {
        try {
            return conversion.apply(input, textOf(format));
        } catch (DateTimeException | ArithmeticException e) {
            throw new JsonQueryException(name + ": " + e.getMessage());
        }
    }

    private static String textOf(JsonNode value) {
        if (!value.isTextual()) {
            throw new DateTimeException("a string is required");
        }
        return value.textValue();
    }

    /** From seconds since the epoch, or from the array that {@link #brokenDown} makes. */
    private static LocalDateTime timeOf(JsonNode value) {
        if (value.isNumber()) {
            return LocalDateTime.ofEpochSecond((long) Math.floor(value.doubleValue()), 0, ZoneOffset.UTC);
        }
        if (!value.isArray()
                || !IntStream.range(0, TIME_FIELDS).allMatch(i -> value.path(i).isNumber())) {
            throw new DateTimeException("a number or a parsed datetime is required");
        }
        return LocalDate.of(value.get(0).intValue(), 1, 1)
                .atStartOfDay()
                .plusMonths(value.get(1).longValue())
                .plusDays(value.get(2).longValue() - 1)
                .plusHours(value.get(3).longValue())
                .plusMinutes(value.get(4).longValue())
                .plusSeconds(value.get(5).longValue());
    }

    private static JsonNode brokenDown(LocalDateTime time) {
        return NODES.arrayNode()
                .add(time.getYear())
                .add(time.getMonthValue() - 1)
                .add(time.getDayOfMonth())
                .add(time.getHour())
                .add(time.getMinute())
                .add(time.getSecond())
                .add(time.getDayOfWeek().getValue() % 7)
                .add(time.getDayOfYear() - 1);
    }

    private static JsonNode seconds(LocalDateTime time) {
        return NODES.numberNode(time.toEpochSecond(ZoneOffset.UTC));
    }
}
