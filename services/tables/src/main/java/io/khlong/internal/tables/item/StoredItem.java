package io.khlong.internal.tables.item;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An item as it is stored, cached and replied with. Its decoded form can take a hundred times the memory, so that is
 * made for one item at a time.
 */
public record StoredItem(byte[] bytes) {
    private static final int VERSION = 1;
    private static final int JSON_BYTES_PER_NAME = "\"\":".length();
    private static final int JSON_BYTES_PER_VALUE = "{\"BOOL\":false},".length();
    /** A type is stored as its position here. */
    private static final List<ValueType> TAGS = List.of(
            ValueType.S,
            ValueType.N,
            ValueType.B,
            ValueType.SS,
            ValueType.NS,
            ValueType.BS,
            ValueType.M,
            ValueType.L,
            ValueType.NULL,
            ValueType.BOOL);

    public static StoredItem of(Map<String, Value> item) {
        long size = Items.sizeOf(item);
        Encoder out = new Encoder(VERSION, (int) size + 8 * item.size() + 16)
                .number(size)
                .number(jsonBytesOf(item));
        writeEntries(item, out);
        return new StoredItem(out.toBytes());
    }

    /** As {@link Items#sizeOf(Map)}, without decoding. */
    public int size() {
        return new Decoder(bytes, VERSION).integer();
    }

    public Map<String, Value> decode() {
        Decoder in = new Decoder(bytes, VERSION);
        in.number();
        in.number();
        return readEntries(in);
    }

    /** At least what it takes in a reply, which can be forty times its size. */
    public long jsonBytes() {
        Decoder in = new Decoder(bytes, VERSION);
        in.number();
        return in.number();
    }

    private static long jsonBytesOf(Map<String, Value> entries) {
        long bytes = 0;
        for (Map.Entry<String, Value> entry : entries.entrySet()) {
            bytes += JSON_BYTES_PER_NAME + jsonBytesOf(entry.getKey()) + jsonBytesOf(entry.getValue());
        }
        return bytes;
    }

    private static long jsonBytesOf(Value value) {
        long content = 0;
        if (value instanceof Value.Text text) {
            content = jsonBytesOf(text.text());
        } else if (value instanceof Value.Numeric numeric) {
            content = numeric.number().precision()
                    + Math.abs((long) numeric.number().scale());
        } else if (value instanceof Value.Binary binary) {
            content = binary.size() * 4 / 3;
        } else if (value instanceof Value.SetOf set) {
            content = set.members().stream().mapToLong(StoredItem::jsonBytesOf).sum();
        } else if (value instanceof Value.MapOf map) {
            content = jsonBytesOf(map.entries());
        } else if (value instanceof Value.ListOf list) {
            content =
                    list.elements().stream().mapToLong(StoredItem::jsonBytesOf).sum();
        }
        return JSON_BYTES_PER_VALUE + content;
    }

    private static long jsonBytesOf(String text) {
        long bytes = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            bytes += unit < ' ' || Character.isSurrogate(unit)
                    ? 6
                    : unit >= 0x80 ? 3 : unit == '"' || unit == '\\' ? 2 : 1;
        }
        return bytes;
    }

    private static void writeEntries(Map<String, Value> entries, Encoder out) {
        out.number(entries.size());
        entries.forEach((name, value) -> write(value, out.text(name)));
    }

    private static Map<String, Value> readEntries(Decoder in) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            entries.put(in.text(), read(in));
        }
        return entries;
    }

    private static void write(Value value, Encoder out) {
        out.number(TAGS.indexOf(value.type()));
        if (value instanceof Value.Text text) {
            out.text(text.text());
        } else if (value instanceof Value.Numeric numeric) {
            out.text(numeric.number().toString());
        } else if (value instanceof Value.Binary binary) {
            out.bytes(binary.bytes());
        } else if (value instanceof Value.SetOf set) {
            out.list(set.members(), StoredItem::write);
        } else if (value instanceof Value.MapOf map) {
            writeEntries(map.entries(), out);
        } else if (value instanceof Value.ListOf list) {
            out.list(list.elements(), StoredItem::write);
        } else if (value instanceof Value.Bool bool) {
            out.flag(bool.truth());
        }
    }

    private static Value read(Decoder in) {
        ValueType type = TAGS.get(in.integer());
        return switch (type) {
            case S -> new Value.Text(in.text());
            case N -> new Value.Numeric(new BigDecimal(in.text()));
            case B -> new Value.Binary(in.bytes());
            case SS, NS, BS -> new Value.SetOf(type, in.list(StoredItem::read));
            case M -> new Value.MapOf(readEntries(in));
            case L -> new Value.ListOf(in.list(StoredItem::read));
            case NULL -> new Value.Null();
            case BOOL -> new Value.Bool(in.flag());
        };
    }
}
