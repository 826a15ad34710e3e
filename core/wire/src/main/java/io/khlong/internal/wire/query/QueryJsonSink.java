package io.khlong.internal.wire.query;

import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.shape.MapShape;
import io.khlong.internal.wire.shape.Member;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** The JSON that a Query call gets when it accepts {@code application/json}: the XML's tree, with lists as arrays. */
public final class QueryJsonSink extends JsonSink {
    /** Here AWS shows the names that these two members had before SQS spoke JSON. */
    private static final Map<String, String> OLDER_NAMES = Map.of("Messages", "messages", "QueueUrls", "queueUrls");

    public QueryJsonSink(JsonGenerator json) {
        super(json);
    }

    @Override
    protected void writeName(Member<?> member) {
        json.writeName(OLDER_NAMES.getOrDefault(member.name(), member.name()));
    }

    @Override
    public <V> void map(MapShape<V> shape, Map<String, V> entries) {
        json.writeStartArray();
        entries.forEach((key, value) -> {
            json.writeStartObject().writeStringProperty(shape.keyName(), key).writeName(shape.valueName());
            shape.value().write(this, value);
            json.writeEndObject();
        });
        json.writeEndArray();
    }
}
