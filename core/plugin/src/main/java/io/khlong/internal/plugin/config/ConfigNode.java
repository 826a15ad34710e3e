package io.khlong.internal.plugin.config;

import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a config file, which knows where it stands. Each way to read it throws a {@link StartException} that names
 * that place if the value has another form.
 *
 * @param key the key that it stands under; an item of a list has the list's
 * @param place the file and the line
 */
public record ConfigNode(String key, String place, Form form, String value, List<ConfigNode> children) {
    private static final Map<String, Boolean> SWITCH_WORDS = Map.of(
            "true", true, "1", true, "yes", true, "on", true, "false", false, "0", false, "no", false, "off", false);

    public enum Form {
        EMPTY,
        PLAIN,
        QUOTED,
        LIST,
        MAPPING
    }

    public static ConfigNode of(String key, String place, String text) {
        return new ConfigNode(key, place, Form.QUOTED, text, List.of());
    }

    public static ConfigNode of(String key, String place, List<ConfigNode> entries) {
        return new ConfigNode(key, place, Form.MAPPING, "", entries);
    }

    /** Null unless the word means on or off. */
    public static @Nullable Boolean switchIn(String word) {
        return SWITCH_WORDS.get(word.toLowerCase(Locale.ROOT));
    }

    public boolean isText() {
        return form == Form.PLAIN || form == Form.QUOTED;
    }

    public String text() {
        if (!isText()) {
            throw mistake("'" + key + "' needs a single value here");
        }
        return value;
    }

    public int integer() {
        if (!Alphabet.DIGITS.spells(text(), 9)) {
            throw mistake("'" + key + "' must be a whole number, not '" + Excerpt.of(value) + "'");
        }
        return Integer.parseInt(value);
    }

    public double decimal() {
        try {
            return new BigDecimal(text()).doubleValue();
        } catch (NumberFormatException e) {
            throw mistake("'" + key + "' must be a number, not '" + Excerpt.of(value) + "'");
        }
    }

    public boolean flag() {
        Boolean on = switchIn(text());
        if (on == null) {
            throw mistake("'" + key + "' must be true or false, not '" + Excerpt.of(value) + "'");
        }
        return on;
    }

    /** A value that is not a list is a list of one. */
    public List<ConfigNode> items() {
        return form == Form.LIST || form == Form.EMPTY ? children : List.of(this);
    }

    public List<ConfigNode> entries() {
        if (form != Form.MAPPING && form != Form.EMPTY) {
            throw mistake("expected lines of the form 'key: value'" + (key.isEmpty() ? "" : " under '" + key + "'"));
        }
        return children;
    }

    /** The entries of a mapping from names to settings. A plain list of names has no settings. */
    public List<ConfigNode> named() {
        if (form != Form.LIST) {
            return entries();
        }
        return children.stream()
                .map(item -> {
                    if (!item.isText()) {
                        throw item.mistake(
                                "under '" + key + "', write each as 'name:' with its settings below, and no dash");
                    }
                    return of(item.value, item.place, List.of());
                })
                .toList();
    }

    public Map<String, String> textByKey() {
        Map<String, String> texts = new LinkedHashMap<>();
        entries().forEach(entry -> texts.put(entry.key, entry.text()));
        return texts;
    }

    /** Whether the two say the same, wherever they stand and in whatever order a mapping has its keys. */
    public boolean saysTheSameAs(ConfigNode other) {
        List<ConfigNode> mine = inOrder();
        List<ConfigNode> theirs = other.inOrder();
        return key.equals(other.key)
                && value.equals(other.value)
                && (form == other.form || (!isText() && !other.isText() && mine.isEmpty()))
                && mine.size() == theirs.size()
                && IntStream.range(0, mine.size()).allMatch(i -> mine.get(i).saysTheSameAs(theirs.get(i)));
    }

    private List<ConfigNode> inOrder() {
        return children.stream().sorted(Comparator.comparing(ConfigNode::key)).toList();
    }

    public StartException mistake(String message) {
        return new StartException(place + ": " + message);
    }

    public StartException unknownKey(Collection<String> known) {
        return new UnknownKeyException(this, known);
    }

    /** A notice about a setting in another server's file. */
    public String notHonoured(String reason) {
        return place + ": '" + key + "' is not honoured: " + reason;
    }
}
