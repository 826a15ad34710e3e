package io.khlong.internal.sqs.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.FifoSequence;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.model.Message;
import io.khlong.internal.sqs.model.MessageAttributeValue;
import io.khlong.internal.sqs.model.ReceiveMessageRequest;
import io.khlong.internal.sqs.queue.Queues;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows received messages with the attributes that the call asked for, and no others. */
final class MessageView {
    private static final Set<String> EVERYTHING = Set.of("All", "*", ".*");

    private final Address queue;
    private final Set<String> systemNames = new HashSet<>();
    private final List<String> patterns;

    MessageView(Address queue, ReceiveMessageRequest input) {
        this.queue = queue;
        this.patterns = requireNonNullElse(input.messageAttributeNames(), List.of());
        systemNames.addAll(requireNonNullElse(input.attributeNames(), List.of()));
        systemNames.addAll(requireNonNullElse(input.messageSystemAttributeNames(), List.of()));
    }

    /** Only FIFO queues show them. */
    static @Nullable String sequenceNumber(Address queue, long sequence) {
        return Queues.isFifo(queue.name()) ? FifoSequence.format(sequence) : null;
    }

    Message of(Received received) {
        MessageContent content = received.message().content();
        List<MessageAttribute> attributes = content.attributes().isEmpty()
                ? List.of()
                : content.attributes().stream().filter(this::isWanted).toList();
        return new Message(
                received.message().id().toString(),
                received.receipt().toHandle(),
                Digests.hex(content.bodyMd5()),
                new String(content.body(), UTF_8),
                systemNames.isEmpty() ? null : systemAttributes(received),
                MessageAttribute.md5(attributes),
                attributes.isEmpty() ? null : values(attributes));
    }

    /** In {@code Hel.*} the dot is not literal: AWS matches {@code Hello} too. */
    private boolean isWanted(MessageAttribute attribute) {
        return patterns.stream()
                .anyMatch(pattern -> EVERYTHING.contains(pattern)
                        ? !attribute.name().startsWith(MessageAttribute.SERVERS_PREFIX)
                        : pattern.equals(attribute.name())
                                || (pattern.endsWith(".*")
                                        && attribute.name().regionMatches(0, pattern, 0, pattern.length() - 2)));
    }

    private static Map<String, MessageAttributeValue> values(List<MessageAttribute> attributes) {
        Map<String, MessageAttributeValue> values = new LinkedHashMap<>();
        for (MessageAttribute attribute : attributes) {
            MessageAttributeValue.Builder value =
                    MessageAttributeValue.builder().dataType(attribute.dataType());
            if (attribute.isBinary()) {
                value.binaryValue(attribute.value());
            } else {
                value.stringValue(new String(attribute.value(), UTF_8));
            }
            values.put(attribute.name(), value.build());
        }
        return values;
    }

    private @Nullable Map<String, String> systemAttributes(Received received) {
        Map<String, String> shown = new LinkedHashMap<>();
        received.forEachSystemAttribute(queue, (name, value) -> show(shown, name, value));
        return shown.isEmpty() ? null : shown;
    }

    private void show(Map<String, String> shown, String name, String value) {
        if (systemNames.contains("All") || systemNames.contains(name)) {
            shown.put(name, value);
        }
    }
}
