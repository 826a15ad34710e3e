package io.khlong.internal.engine.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a stored record: its version, then fields in a fixed order. {@link Decoder} reads them back. */
public final class Encoder {
    private static final int LONGEST_NUMBER = 10;

    private byte[] bytes;
    private int length;

    public Encoder(int version) {
        this(version, 64);
    }

    /** If the size is exact, the record is made without a copy. */
    public Encoder(int version, int expectedBytes) {
        bytes = new byte[expectedBytes];
        number(version);
    }

    public static int sizeOfNumber(long value) {
        return (Long.SIZE + 6 - Long.numberOfLeadingZeros(zigzag(value) | 1)) / 7;
    }

    public static int sizeOfBytes(int length) {
        return sizeOfNumber(length) + length;
    }

    /** Exact for ASCII, and for none. */
    public static int sizeOfText(@Nullable String text) {
        return sizeOfBytes(text == null ? 0 : text.length());
    }

    private static long zigzag(long value) {
        return (value << 1) ^ (value >> 63);
    }

    /** Any long, in fewer bytes the closer it is to zero. */
    public Encoder number(long value) {
        if (bytes.length - length < LONGEST_NUMBER) {
            reserve(sizeOfNumber(value));
        }
        long rest = zigzag(value);
        while ((rest & ~0x7FL) != 0) {
            bytes[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[length++] = (byte) rest;
        return this;
    }

    /** Eight bytes, for ids and hashes. */
    public Encoder fixed(long value) {
        reserve(Long.BYTES);
        for (int shift = 56; shift >= 0; shift -= 8) {
            bytes[length++] = (byte) (value >>> shift);
        }
        return this;
    }

    public Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public Encoder uuid(UUID value) {
        return fixed(value.getMostSignificantBits()).fixed(value.getLeastSignificantBits());
    }

    public Encoder bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, length, value.length);
        length += value.length;
        return this;
    }

    public Encoder text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public Encoder optionalText(@Nullable String value) {
        return value == null ? number(-1) : text(value);
    }

    /** Stored by name, so constants may be added and reordered, but not renamed. */
    public Encoder constant(Enum<?> value) {
        return text(value.name());
    }

    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> writer) {
        number(items.size());
        for (T item : items) {
            writer.accept(item, this);
        }
        return this;
    }

    public Encoder textMap(Map<String, String> map) {
        return list(map.entrySet(), (entry, out) -> out.text(entry.getKey()).text(entry.getValue()));
    }

    public byte[] toBytes() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    private void reserve(int more) {
        if (bytes.length - length < more) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, length + more + 32));
        }
    }
}
