package io.khlong.internal.tables.settings;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes that make the key of a table or an index: its partition key, and perhaps a sort key. */
public record KeySchema(List<Attribute> attributes) {
    private static final int MAX_PARTITION_KEY_BYTES = 2048;
    private static final int MAX_SORT_KEY_BYTES = 1024;

    public record Attribute(String name, ValueType type) {}

    public Attribute partition() {
        return attributes.get(0);
    }

    public @Nullable Attribute sort() {
        return attributes.size() > 1 ? attributes.get(1) : null;
    }

    public List<String> names() {
        return attributes.stream().map(Attribute::name).toList();
    }

    /** Whether the item has a usable value for each of the attributes. An index holds only such items. */
    public boolean isIn(Map<String, Value> item) {
        for (Attribute attribute : attributes) {
            Value value = item.get(attribute.name);
            if (value == null
                    || value.type() != attribute.type
                    || value.size() == 0
                    || value.size() > maxBytes(attribute)) {
                return false;
            }
        }
        return true;
    }

    /** For the {@code Key} of a request. */
    public void checkKey(Map<String, Value> key) {
        if (key.size() != attributes.size()) {
            throw mismatch();
        }
        for (Attribute attribute : attributes) {
            Value value = key.get(attribute.name);
            if (value == null || value.type() != attribute.type) {
                throw mismatch();
            }
            checkSize(attribute, value);
        }
    }

    /** For a whole item that is put into the table. */
    public void checkItem(Map<String, Value> item) {
        for (Attribute attribute : attributes) {
            Value value = item.get(attribute.name);
            if (value == null) {
                throw TableError.invalidParameter("Missing the key " + attribute.name + " in the item");
            }
            if (value.type() != attribute.type) {
                throw TableError.invalidParameter("Type mismatch for key " + attribute.name + " expected: "
                        + attribute.type + " actual: " + value.type());
            }
            checkSize(attribute, value);
        }
    }

    /** For an index. A value that the item had before passes, since it can be older than the index. */
    public void checkIndexed(String index, Map<String, Value> item, Map<String, Value> before) {
        for (Attribute attribute : attributes) {
            Value value = item.get(attribute.name);
            if (value == null || value.equals(before.get(attribute.name))) {
                continue;
            }
            if (value.type() != attribute.type) {
                throw TableError.invalidParameter("Type mismatch for Index Key " + attribute.name + " Expected: "
                        + attribute.type + " Actual: " + value.type() + " IndexName: " + index);
            }
            if (value.size() == 0) {
                throw TableError.VALIDATION.because(
                        "One or more parameter values are not valid. A value specified for a secondary index key is not supported. "
                                + cannotBeEmpty(value) + " IndexName: " + index + ", IndexKey: " + attribute.name);
            }
            checkSize(attribute, value);
        }
    }

    public void checkSize(Attribute attribute, Value value) {
        long size = value.size();
        if (size == 0) {
            throw TableError.VALIDATION.because(
                    "One or more parameter values are not valid. " + cannotBeEmpty(value) + " Key: " + attribute.name);
        }
        if (size > maxBytes(attribute)) {
            throw TableError.invalidParameter(
                    attribute.equals(partition())
                            ? "Size of hashkey has exceeded the maximum size limit of 2048 bytes"
                            : "Aggregated size of all range keys has exceeded the size limit of 1024 bytes");
        }
    }

    private int maxBytes(Attribute attribute) {
        return attribute.equals(partition()) ? MAX_PARTITION_KEY_BYTES : MAX_SORT_KEY_BYTES;
    }

    private static String cannotBeEmpty(Value value) {
        return "The AttributeValue for a key attribute cannot contain an empty "
                + (value.type() == ValueType.S ? "string" : "binary") + " value.";
    }

    public static Rejection mismatch() {
        return TableError.VALIDATION.because("The provided key element does not match the schema");
    }

    void encode(Encoder out) {
        out.list(attributes, (attribute, same) -> same.text(attribute.name).constant(attribute.type));
    }

    static KeySchema decode(Decoder in) {
        return new KeySchema(in.list(same -> new Attribute(same.text(), same.constant(ValueType.class))));
    }
}
