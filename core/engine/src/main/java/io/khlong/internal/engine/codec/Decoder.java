package io.khlong.internal.engine.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.store.UnreadableRecordException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a record that an {@link Encoder} wrote. */
public final class Decoder {
    private final byte[] bytes;
    private final int end;
    private final int version;
    private int position;

    /** Refuses a record whose version is above {@code newestKnownVersion}. */
    public Decoder(byte[] bytes, int newestKnownVersion) {
        this(bytes, 0, bytes.length, newestKnownVersion);
    }

    /** The same for a record that lies within a larger array. */
    Decoder(byte[] bytes, int offset, int length, int newestKnownVersion) {
        this.end = offset + length;
        this.bytes = bytes;
        this.position = offset;
        this.version = integer();
        if (version > newestKnownVersion) {
            throw new UnreadableRecordException(
                    "A stored record has version " + version + ", but this Khlong reads only up to "
                            + newestKnownVersion + "; run the newer release that wrote it",
                    null);
        }
    }

    public int version() {
        return version;
    }

    public long number() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            zigzag |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    public long fixed() {
        long value = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            value = value << 8 | (bytes[position++] & 0xFF);
        }
        return value;
    }

    public boolean flag() {
        return number() != 0;
    }

    public UUID uuid() {
        return new UUID(fixed(), fixed());
    }

    public byte[] bytes() {
        int length = integer();
        int start = take(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    /** As {@link #bytes}, without a copy. */
    public ByteSlice slice() {
        int length = integer();
        return new ByteSlice(bytes, take(length), length);
    }

    public String text() {
        int length = integer();
        return new String(bytes, take(length), length, UTF_8);
    }

    public @Nullable String optionalText() {
        int length = integer();
        return length < 0 ? null : new String(bytes, take(length), length, UTF_8);
    }

    public <E extends Enum<E>> E constant(Class<E> type) {
        return Enum.valueOf(type, text());
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        int count = integer();
        List<T> items = new ArrayList<>(Math.min(count, bytes.length));
        for (int i = 0; i < count; i++) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public Map<String, String> textMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (int left = integer(); left > 0; left--) {
            map.put(text(), text());
        }
        return map;
    }

    private int take(int length) {
        int start = Objects.checkFromIndexSize(position, length, end);
        position += length;
        return start;
    }
}
