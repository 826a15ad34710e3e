package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.wire.text.Excerpt;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Converts between the API's attribute values and the table's own, and refuses those that DynamoDB does. */
final class AttributeValues {
    private AttributeValues() {}

    /** For a key, or the attributes of a map. */
    static Map<String, Value> read(Map<String, AttributeValue> given) {
        Map<String, Value> values = new LinkedHashMap<>();
        given.forEach((name, value) -> values.put(name(name), read(value)));
        return values;
    }

    static Map<String, Value> readItem(Map<String, AttributeValue> given) {
        Map<String, Value> item = read(given);
        if (Items.sizeOf(item) > Items.MAX_BYTES) {
            throw TableError.VALIDATION.because("Item size has exceeded the maximum allowed size");
        }
        item.values().forEach(value -> Items.checkDepth(value.depth()));
        return item;
    }

    static String name(String name) {
        if (name.isEmpty()) {
            throw TableError.invalidParameter("Empty attribute name");
        }
        return text(name);
    }

    /** UTF-8 cannot hold half of a surrogate pair, so such a text would not be read back as it was written. */
    static String text(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                throw TableError.invalidParameter(
                        "A string contains half of a surrogate pair, and so is not valid Unicode");
            }
        }
        return text;
    }

    static Value read(AttributeValue given) {
        int types = count(given.s())
                + count(given.n())
                + count(given.b())
                + count(given.ss())
                + count(given.ns())
                + count(given.bs())
                + count(given.m())
                + count(given.l())
                + count(given.nullValue())
                + count(given.bool());
        if (types != 1) {
            throw TableError.VALIDATION.because(
                    "Supplied AttributeValue " + (types == 0 ? "is empty" : "has more than one datatypes set")
                            + ", must contain exactly one of the supported datatypes");
        }
        if (given.s() != null) {
            return new Value.Text(text(given.s()));
        } else if (given.n() != null) {
            return Numbers.parse(given.n());
        } else if (given.b() != null) {
            return new Value.Binary(given.b());
        } else if (given.ss() != null) {
            return set(ValueType.SS, given.ss(), member -> new Value.Text(text(member)));
        } else if (given.ns() != null) {
            return set(ValueType.NS, given.ns(), Numbers::parse);
        } else if (given.bs() != null) {
            return set(ValueType.BS, given.bs(), Value.Binary::new);
        } else if (given.m() != null) {
            return new Value.MapOf(read(given.m()));
        } else if (given.l() != null) {
            return new Value.ListOf(
                    given.l().stream().map(AttributeValues::read).toList());
        } else if (given.bool() != null) {
            return new Value.Bool(given.bool());
        } else if (!requireNonNull(given.nullValue())) {
            throw TableError.invalidParameter("Null attribute value types must have the value of true");
        }
        return new Value.Null();
    }

    private static int count(@Nullable Object member) {
        return member == null ? 0 : 1;
    }

    private static <T> Value set(ValueType type, List<T> given, Function<T, Value> reader) {
        if (given.isEmpty()) {
            throw TableError.invalidParameter(
                    type == ValueType.BS
                            ? "Binary sets should not be empty"
                            : "An " + (type == ValueType.SS ? "string" : "number") + " set  may not be empty");
        }
        Value.SetOf set = Value.SetOf.of(type, given.stream().map(reader));
        if (set.members().size() < given.size()) {
            throw TableError.invalidParameter("Input collection "
                    + (type == ValueType.BS ? "of type BS" : Excerpt.of(given.toString())) + " contains duplicates.");
        }
        return set;
    }

    static @Nullable Map<String, AttributeValue> shown(@Nullable StoredItem item) {
        return item == null ? null : shown(item.decode());
    }

    static List<Map<String, AttributeValue>> shown(List<StoredItem> items) {
        return lazily(items.size(), index -> shown(items.get(index).decode()));
    }

    /** For a list of items in a reply, so that each is decoded only while it is being written. */
    static <T> List<T> lazily(int size, IntFunction<T> element) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return element.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    static Map<String, AttributeValue> shown(Map<String, Value> item) {
        Map<String, AttributeValue> shown = new LinkedHashMap<>();
        item.forEach((name, value) -> shown.put(name, shown(value)));
        return shown;
    }

    private static AttributeValue shown(Value value) {
        AttributeValue.Builder out = AttributeValue.builder();
        return (switch (value.type()) {
                    case S -> out.s(textOf(value));
                    case N -> out.n(textOf(value));
                    case B -> out.b(bytesOf(value));
                    case SS -> out.ss(members(value, AttributeValues::textOf));
                    case NS -> out.ns(members(value, AttributeValues::textOf));
                    case BS -> out.bs(members(value, AttributeValues::bytesOf));
                    case M -> out.m(shown(((Value.MapOf) value).entries()));
                    case L ->
                        out.l(((Value.ListOf) value)
                                .elements().stream().map(AttributeValues::shown).toList());
                    case NULL -> out.nullValue(true);
                    case BOOL -> out.bool(((Value.Bool) value).truth());
                })
                .build();
    }

    private static <T> List<T> members(Value set, Function<Value, T> form) {
        return ((Value.SetOf) set).members().stream().map(form).toList();
    }

    private static String textOf(Value value) {
        return value instanceof Value.Numeric numeric ? numeric.number().toPlainString() : ((Value.Text) value).text();
    }

    private static byte[] bytesOf(Value value) {
        return ((Value.Binary) value).bytes();
    }
}
