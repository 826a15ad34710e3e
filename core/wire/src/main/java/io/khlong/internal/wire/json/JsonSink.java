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
    private static final int SHORTEST_WORTH_A_LOOK = 16;
    private static final int START_LENGTH = 64;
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
        // The start of a long text mostly shows that the rest is not worth a look.
        boolean promising = json instanceof UTF8JsonGenerator
                && value.length() >= SHORTEST_WORTH_A_LOOK
                && (value.length() <= 8 * START_LENGTH || plainBytes(value.substring(0, START_LENGTH)) != null);
        byte[] plain = promising ? plainBytes(value) : null;
        if (plain == null) {
            json.writeString(value);
        } else {
            json.writeRawUTF8String(plain, 0, plain.length);
        }
    }

    /**
     * Null unless the text is ASCII that needs no escape, as the ids and handles in a reply are. The generator looks at
     * one character at a time, and this at eight. A question mark may stand for half of a surrogate pair.
     */
    private static byte @Nullable [] plainBytes(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length != text.length()) {
            return null;
        }
        for (int at = 0; at < bytes.length; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, Math.min(at, bytes.length - Long.BYTES));
            if (hasByteBelow(word, ' ') || hasByte(word, '"') || hasByte(word, '\\') || hasByte(word, '?')) {
                return null;
            }
        }
        return bytes;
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
