package io.khlong.internal.triggers.event;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.sqs.message.BatchLimits;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.message.StoredMessage;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.ObjectNode;

/** Messages of a queue. */
public record QueueRecords(Address queue, String queueArn, List<Received> messages) implements EventRecords {
    /** A record without its body and message attributes is at most this, and its queue's ARN twice. */
    private static final int JSON_BYTES = 560;

    public static BatchLimits limits(TriggerSettings settings) {
        return new BatchLimits(
                settings.batchSize(),
                TriggerSettings.MAX_EVENT_BYTES,
                JSON_BYTES + 2 * settings.sourceArn().length());
    }

    @Override
    public int size() {
        return messages.size();
    }

    @Override
    public void write(JsonGenerator json, int index) {
        Received received = messages.get(index);
        MessageContent content = received.message().content();
        json.writeStartObject()
                .writeStringProperty("messageId", received.message().id().toString())
                .writeStringProperty("receiptHandle", received.receipt().toHandle())
                .writeName("body")
                .writeUTF8String(content.body(), 0, content.body().length)
                .writeObjectPropertyStart("attributes");
        received.forEachSystemAttribute(queue, json::writeStringProperty);
        json.writeEndObject().writeObjectPropertyStart("messageAttributes");
        List<MessageAttribute> attributes = content.attributes().isEmpty()
                ? List.of()
                : content.attributes().stream()
                        .filter(attribute -> !attribute.name().startsWith(MessageAttribute.SERVERS_PREFIX))
                        .toList();
        attributes.forEach(attribute -> write(json, attribute));
        json.writeEndObject();
        if (!attributes.isEmpty()) {
            json.writeStringProperty("md5OfMessageAttributes", MessageAttribute.md5(attributes));
        }
        json.writeStringProperty("md5OfBody", Digests.hex(content.bodyMd5()))
                .writeStringProperty("eventSource", "aws:sqs")
                .writeStringProperty("eventSourceARN", queueArn)
                .writeStringProperty("awsRegion", queue.region())
                .writeEndObject();
    }

    private static void write(JsonGenerator json, MessageAttribute attribute) {
        json.writeObjectPropertyStart(attribute.name());
        if (attribute.isBinary()) {
            json.writeBinaryProperty("binaryValue", attribute.value());
        } else {
            json.writeName("stringValue").writeUTF8String(attribute.value(), 0, attribute.value().length);
        }
        json.writeArrayPropertyStart("stringListValues")
                .writeEndArray()
                .writeArrayPropertyStart("binaryListValues")
                .writeEndArray()
                .writeStringProperty("dataType", attribute.dataType())
                .writeEndObject();
    }

    @Override
    public ObjectNode filtered(int index, Predicate<String> wanted) {
        return treeOf(index, "", "body", messages.get(index).message().content().body(), wanted);
    }

    @Override
    public ItemIds ids(List<Integer> sent) {
        boolean fifo = QueueTarget.isFifo(queue);
        List<String> ids = new ArrayList<>(sent.size());
        List<@Nullable String> groups = new ArrayList<>(sent.size());
        for (int index : sent) {
            StoredMessage message = messages.get(index).message();
            ids.add(message.id().toString());
            groups.add(fifo ? message.content().groupId() : null);
        }
        return new ItemIds(sent, ids, groups);
    }
}
