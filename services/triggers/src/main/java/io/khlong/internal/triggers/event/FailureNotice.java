package io.khlong.internal.triggers.event;

import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.wire.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;

/**
 * What an on-failure destination is told of a batch that is given up, in AWS's form.
 *
 * @param condition as in {@link SkippedRange}
 * @param lastStatus of the last call, or zero if it had no reply
 */
public record FailureNotice(UUID requestId, long at, String condition, int invocations, int lastStatus) {
    public static final String KEY_PREFIX = "aws/lambda/";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter KEY_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH.mm.ss").withZone(ZoneOffset.UTC);

    public SkippedRange rangeOf(ShardRecords batch, List<Integer> indexes, String destination) {
        StreamRecord first = batch.records().get(indexes.get(0));
        StreamRecord last = batch.records().get(indexes.get(indexes.size() - 1));
        return new SkippedRange(
                at,
                first.shardId(),
                first.sequenceNumber(),
                last.sequenceNumber(),
                indexes.size(),
                condition,
                destination,
                "");
    }

    /** Only a bucket gets the records themselves. */
    public void write(
            OutputStream out,
            TriggerSettings settings,
            ShardRecords batch,
            List<Integer> indexes,
            boolean withPayload) {
        StreamRecord first = batch.records().get(indexes.get(0));
        StreamRecord last = batch.records().get(indexes.get(indexes.size() - 1));
        Json.write(out, json -> {
            json.writeStartObject()
                    .writeObjectPropertyStart("requestContext")
                    .writeStringProperty("requestId", requestId.toString())
                    .writeStringProperty("functionArn", settings.shownTarget())
                    .writeStringProperty("condition", condition)
                    .writeNumberProperty("approximateInvokeCount", invocations)
                    .writeEndObject();
            if (invocations > 0) {
                json.writeObjectPropertyStart("responseContext")
                        .writeNumberProperty("statusCode", lastStatus == 0 ? 200 : lastStatus)
                        .writeStringProperty("executedVersion", "$LATEST")
                        .writeStringProperty("functionError", "Unhandled")
                        .writeEndObject();
            }
            json.writeStringProperty("version", "1.0")
                    .writeStringProperty("timestamp", format(TIME, at))
                    .writeObjectPropertyStart("KinesisBatchInfo")
                    .writeStringProperty("shardId", first.shardId())
                    .writeStringProperty("startSequenceNumber", first.sequenceNumber())
                    .writeStringProperty("endSequenceNumber", last.sequenceNumber())
                    .writeStringProperty("approximateArrivalOfFirstRecord", format(TIME, first.arrivedAt()))
                    .writeStringProperty("approximateArrivalOfLastRecord", format(TIME, last.arrivedAt()))
                    .writeNumberProperty("batchSize", indexes.size())
                    .writeStringProperty("streamArn", batch.sourceArn())
                    .writeEndObject();
            if (withPayload) {
                ByteArrayOutputStream event = new ByteArrayOutputStream();
                batch.writeEvent(event, indexes);
                json.writeName("payload").writeUTF8String(event.toByteArray(), 0, event.size());
            }
            json.writeEndObject();
        });
    }

    public String objectKey(String trigger, String shardId) {
        String time = format(KEY_TIME, at);
        String day = time.substring(0, time.indexOf('T')).replace('-', '/');
        return KEY_PREFIX + String.join("/", trigger, shardId, day, time + "-" + requestId);
    }

    private static String format(DateTimeFormatter form, long millis) {
        return form.format(Instant.ofEpochMilli(millis));
    }
}
