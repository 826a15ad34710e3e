package io.khlong.internal.wire.json;

import io.khlong.internal.wire.shape.ListShape;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.ShapeSink;
import io.khlong.internal.wire.shape.StructureShape;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Streams a reply in AWS's JSON protocols. */
public class JsonSink implements ShapeSink {
    private static final int LARGEST_COPY = 64 << 10;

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
        json.writeString(value);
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
