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
    private static final int LARGEST_COPIED_BLOB = 64 << 10;

    protected final JsonGenerator json;

    public JsonSink(JsonGenerator json) {
        this.json = json;
    }

    @Override
    public <T> void member(Member<T> member, @Nullable T value) {
        if (value != null) {
            json.writeName(nameOf(member));
            member.shape().write(this, value);
        }
    }

    protected String nameOf(Member<?> member) {
        return member.name();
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
        if (value.length > LARGEST_COPIED_BLOB) {
            json.writeBinary(value);
        } else {
            // The JDK's encoder is twice as fast as the generator's, but it needs a copy.
            byte[] base64 = Base64.getEncoder().encode(value);
            json.writeRawUTF8String(base64, 0, base64.length);
        }
    }

    @Override
    public void timestamp(Instant value) {
        json.writeNumber(BigDecimal.valueOf(value.toEpochMilli(), 3).toPlainString());
    }
}
