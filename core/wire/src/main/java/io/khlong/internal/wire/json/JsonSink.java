package io.khlong.internal.wire.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.json.UTF8JsonGenerator;

/** Streams a reply in AWS's JSON protocols. */
public class JsonSink implements ShapeSink {
    private static final int LARGEST_COPY = 64 << 10;
    private static final int SHORTEST_WORTH_A_CHECK = 16;
    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    protected final JsonGenerator json;
    private @Nullable Instant lastTime;
    private String lastSeconds = "";
    private byte[] base64 = {};

    public JsonSink(JsonGenerator json) {
        this.json = json;
    }

    @Override
    public <T> void member(Member<T> member, @Nullable T value) {
        if (value != null) {
            writeName(member);
            member.shape().write(this, value);
        }
    }

    protected void writeName(Member<?> member) {
        json.writeName(member.encodedName());
    }

    @Override
    public <T> void structure(StructureShape<T> shape, T value) {
        json.writeStartObject();
        shape.writeMembers(this, value);
        json.writeEndObject();
    }

    @Override
    public <T> void list(ListShape<T> shape, List<T> items) {
        json.writeStartArray();
        for (T item : items) {
            shape.item().write(this, item);
        }
        json.writeEndArray();
    }

    @Override
    public <V> void map(MapShape<V> shape, Map<String, V> entries) {
        json.writeStartObject();
        entries.forEach((key, value) -> {
            json.writeName(key);
            shape.value().write(this, value);
        });
        json.writeEndObject();
    }

    @Override
    public void string(String value) {
        if (value.length() >= SHORTEST_WORTH_A_CHECK && json instanceof UTF8JsonGenerator) {
            byte[] utf8 = value.getBytes(UTF_8);
            if (utf8.length == value.length() && isPlain(utf8)) {
                json.writeRawUTF8String(utf8, 0, utf8.length);
                return;
            }
        }
        json.writeString(value);
    }

    /**
     * Whether nothing needs an escape, as in the ids and handles that make up most of a reply. The generator would look at
     * one character at a time, and this looks at eight. A question mark may stand for half of a surrogate pair.
     */
    private static boolean isPlain(byte[] ascii) {
        for (int at = 0; at < ascii.length; at += Long.BYTES) {
            long word = (long) WORDS.get(ascii, Math.min(at, ascii.length - Long.BYTES));
            if (hasByteBelow(word, ' ') || hasByte(word, '"') || hasByte(word, '\\') || hasByte(word, '?')) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasByte(long asciiWord, char wanted) {
        return hasByteBelow(asciiWord ^ (wanted * ONES), 1);
    }

    private static boolean hasByteBelow(long asciiWord, int limit) {
        return ((asciiWord - limit * ONES) & (ONES << 7)) != 0;
    }

    @Override
    public void integer(long value) {
        json.writeNumber(value);
    }

    @Override
    public void decimal(double value) {
        json.writeNumber(value);
    }

    @Override
    public void bool(boolean value) {
        json.writeBoolean(value);
    }

    @Override
    public void blob(byte[] value) {
        if (value.length > LARGEST_COPY) {
            json.writeBinary(value);
        } else {
            int length = (value.length + 2) / 3 * 4;
            if (base64.length < length) {
                base64 = new byte[Math.max(length, 2 * base64.length)];
            }
            // The JDK is several times faster at this than the generator.
            Base64.getEncoder().encode(value, base64);
            json.writeRawUTF8String(base64, 0, length);
        }
    }

    @Override
    public void timestamp(Instant value) {
        // The records of a page mostly share their arrival time with the one before.
        if (!value.equals(lastTime)) {
            lastTime = value;
            lastSeconds = BigDecimal.valueOf(value.toEpochMilli(), 3).toPlainString();
        }
        json.writeNumber(lastSeconds);
    }
}
