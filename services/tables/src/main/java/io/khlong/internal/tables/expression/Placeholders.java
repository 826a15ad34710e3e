package io.khlong.internal.tables.expression;

import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.wire.text.Excerpt;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code #names} and {@code :values} of one request, which all of its expressions share. Each must be used. */
public final class Placeholders {
    private static final String NAMES = "ExpressionAttributeNames";
    private static final String VALUES = "ExpressionAttributeValues";
    /** AWS's limit on all of a request's values. Each use counts here, since each costs time in the table's turn. */
    private static final int MAX_VALUE_BYTES = 2 << 20;

    private final Map<String, String> names;
    private final Map<String, Value> values;
    private final Set<String> used = new HashSet<>();
    private long valueBytes;

    public Placeholders(@Nullable Map<String, String> names, @Nullable Map<String, Value> values) {
        this.names = checked(names, NAMES, '#');
        this.values = checked(values, VALUES, ':');
        this.names.forEach((key, name) -> {
            if (name.isEmpty()) {
                throw TableError.VALIDATION.because(
                        NAMES + " contains invalid value: Empty attribute name for key " + key);
            }
        });
    }

    private static <T> Map<String, T> checked(@Nullable Map<String, T> given, String parameter, char sign) {
        if (given == null) {
            return Map.of();
        }
        if (given.isEmpty()) {
            throw TableError.VALIDATION.because(parameter + " must not be empty");
        }
        for (String key : given.keySet()) {
            if (key.length() < 2 || key.charAt(0) != sign || ExpressionTokens.endOfWord(key, 1) < key.length()) {
                throw TableError.VALIDATION.because(
                        parameter + " contains invalid key: Syntax error; key: \"" + Excerpt.of(key) + "\"");
            }
        }
        return given;
    }

    @Nullable
    String name(String key) {
        used.add(key);
        return names.get(key);
    }

    @Nullable
    Value value(String key) {
        used.add(key);
        Value value = values.get(key);
        valueBytes += value == null ? 0 : value.size();
        if (valueBytes > MAX_VALUE_BYTES) {
            throw TableError.VALIDATION.because("The values in the expressions exceed 2 MB, counting each use of one");
        }
        return value;
    }

    /** Called once all expressions have been parsed. */
    public void checkAllUsed() {
        checkUsed(names.keySet(), NAMES);
        checkUsed(values.keySet(), VALUES);
    }

    private void checkUsed(Set<String> keys, String parameter) {
        if (!used.containsAll(keys)) {
            String unused = keys.stream().filter(key -> !used.contains(key)).collect(Collectors.joining(", "));
            throw TableError.VALIDATION.because(
                    "Value provided in " + parameter + " unused in expressions: keys: {" + Excerpt.of(unused) + "}");
        }
    }
}
