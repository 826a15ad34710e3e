package io.khlong.internal.sns.filter;

import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One key of a policy, with its alternatives.
 *
 * @param depth how many objects enclose it in the policy's text
 * @param source the alternatives as they were written
 */
record Leaf(List<String> path, int depth, List<Condition> conditions, String source) {
    private static final Condition ABSENT = new Condition.Exists(false);

    boolean acceptsAbsence() {
        return conditions.contains(ABSENT);
    }

    /** An absent key must be absent from the whole message; a present one must match at this very node. */
    boolean matches(Fields node, Fields message) {
        for (Object value : node.values()) {
            if (accepts(value)) {
                return true;
            }
        }
        return acceptsAbsence() && message.lacks(path);
    }

    /** Null if the key matches somewhere in the message. */
    @Nullable
    String mismatch(Fields message) {
        List<Object> values = message.valuesAt(path).toList();
        if (values.isEmpty() ? acceptsAbsence() : values.stream().anyMatch(this::accepts)) {
            return null;
        }
        String found = values.isEmpty()
                ? "absent"
                : values.stream().limit(10).map(Leaf::shown).collect(Collectors.joining(", "));
        return String.join(".", path) + " is " + Excerpt.of(found) + ", which does not match " + Excerpt.of(source);
    }

    private boolean accepts(Object value) {
        for (Condition condition : conditions) {
            if (condition.accepts(value)) {
                return true;
            }
        }
        return false;
    }

    private static String shown(Object value) {
        if (value instanceof Double number) {
            return number.toString().replaceFirst("\\.0$", "");
        }
        return value instanceof String ? "\"" + value + "\"" : value.toString().toLowerCase(Locale.ROOT);
    }
}
