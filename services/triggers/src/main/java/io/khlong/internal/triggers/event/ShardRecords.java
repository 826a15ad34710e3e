package io.khlong.internal.triggers.event;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.ObjectNode;

/** Records of one shard. The account is the trigger's. */
public record ShardRecords(Address stream, String sourceArn, String account, List<StreamRecord> records)
        implements EventRecords {
    /** A record without its data, key and source is at most this. */
    private static final int JSON_BYTES = 560;

    public static ShardSource.Limits limits(TriggerSettings settings) {
        return new ShardSource.Limits(
                settings.batchSize(),
                TriggerSettings.MAX_EVENT_BYTES,
                JSON_BYTES + settings.sourceArn().length());
    }

    @Override
    public int size() {
        return records.size();
    }

    @Override
    public void write(JsonGenerator json, int index) {
        StreamRecord record = records.get(index);
        json.writeStartObject()
                .writeObjectPropertyStart("kinesis")
                .writeStringProperty("kinesisSchemaVersion", "1.0")
                .writeStringProperty("partitionKey", record.partitionKey())
                .writeStringProperty("sequenceNumber", record.sequenceNumber())
                .writeBinaryProperty("data", record.data())
                .writeNumberProperty("approximateArrivalTimestamp", BigDecimal.valueOf(record.arrivedAt(), 3))
                .writeEndObject()
                .writeStringProperty("eventSource", "aws:kinesis")
                .writeStringProperty("eventVersion", "1.0")
                .writeStringProperty("eventID", record.shardId() + ":" + record.sequenceNumber())
                .writeStringProperty("eventName", "aws:kinesis:record")
                .writeStringProperty(
                        "invokeIdentityArn",
                        "arn:" + Arn.partitionOf(stream.region()) + ":iam::" + account + ":role/khlong")
                .writeStringProperty("awsRegion", stream.region())
                .writeStringProperty("eventSourceARN", sourceArn)
                .writeEndObject();
    }

    /** AWS's patterns name {@code data} and {@code partitionKey} at the top, not under {@code kinesis}. */
    @Override
    public ObjectNode filtered(int index, Predicate<String> wanted) {
        ObjectNode record = treeOf(index, "/kinesis", "data", records.get(index).data(), wanted);
        return record.setAll((ObjectNode) record.remove("kinesis"));
    }

    /** The first failure becomes the checkpoint, so all records are one group. */
    @Override
    public ItemIds ids(List<Integer> sent) {
        return new ItemIds(
                sent,
                sent.stream().map(index -> records.get(index).sequenceNumber()).toList(),
                Collections.<@Nullable String>nCopies(sent.size(), ""));
    }
}
