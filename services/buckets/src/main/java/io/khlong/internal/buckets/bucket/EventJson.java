package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.KeyText;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.wire.json.Json;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Notifications, in S3's format. */
final class EventJson {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private EventJson() {}

    /** What a destination gets when it is set. */
    static byte[] test(BucketHome bucket, EventCause cause, long now) {
        return write(json -> json.writeStringProperty("Service", "Amazon S3")
                .writeStringProperty("Event", "s3:TestEvent")
                .writeStringProperty("Time", TIME.format(Instant.ofEpochMilli(now)))
                .writeStringProperty("Bucket", bucket.name())
                .writeStringProperty("RequestId", cause.requestId())
                .writeStringProperty("HostId", cause.requestId()));
    }

    /** The object is null if it is gone. The sequence is zero for a change that does not make or remove one. */
    static byte[] record(
            BucketHome bucket,
            String rule,
            EventCause cause,
            long now,
            String key,
            @Nullable StoredObject object,
            long sequence) {
        boolean original =
                cause.event().startsWith("ObjectCreated") || cause.event().startsWith("ObjectRemoved");
        return write(json -> {
            json.writeArrayPropertyStart("Records")
                    .writeStartObject()
                    .writeStringProperty("eventVersion", original ? "2.1" : "2.3")
                    .writeStringProperty("eventSource", "aws:s3")
                    .writeStringProperty("awsRegion", bucket.region())
                    .writeStringProperty("eventTime", TIME.format(Instant.ofEpochMilli(now)))
                    .writeStringProperty("eventName", cause.event());
            single(json, "userIdentity", "principalId", cause.principal());
            single(json, "requestParameters", "sourceIPAddress", cause.sourceIp());
            json.writeObjectPropertyStart("responseElements")
                    .writeStringProperty("x-amz-request-id", cause.requestId())
                    .writeStringProperty("x-amz-id-2", cause.requestId())
                    .writeEndObject()
                    .writeObjectPropertyStart("s3")
                    .writeStringProperty("s3SchemaVersion", "1.0")
                    .writeStringProperty("configurationId", rule)
                    .writeObjectPropertyStart("bucket")
                    .writeStringProperty("name", bucket.name());
            single(json, "ownerIdentity", "principalId", bucket.owner());
            json.writeStringProperty("arn", bucket.arn()).writeEndObject();
            writeObject(json, key, object, sequence);
            json.writeEndObject().writeEndObject().writeEndArray();
        });
    }

    private static void writeObject(JsonGenerator json, String key, @Nullable StoredObject object, long sequence) {
        json.writeObjectPropertyStart("object").writeStringProperty("key", KeyText.encode(key));
        if (object != null && sequence != 0) {
            json.writeNumberProperty("size", object.size());
        }
        if (object != null) {
            json.writeStringProperty("eTag", object.etag());
        }
        if (sequence != 0) {
            json.writeStringProperty(
                    "sequencer", "00" + HexFormat.of().withUpperCase().toHexDigits(sequence));
        }
        json.writeEndObject();
    }

    private static void single(JsonGenerator json, String name, String member, String value) {
        json.writeObjectPropertyStart(name).writeStringProperty(member, value).writeEndObject();
    }

    private static byte[] write(Consumer<JsonGenerator> members) {
        ByteArrayOutputStream text = new ByteArrayOutputStream(1_024);
        Json.write(text, json -> {
            members.accept(json.writeStartObject());
            json.writeEndObject();
        });
        return text.toByteArray();
    }
}
