package io.khlong.internal.sqs.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.MessageRules;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.queue.LoadMessages;
import io.khlong.internal.sqs.queue.Peek;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.wire.text.Excerpt;
import io.khlong.internal.wire.text.XmlText;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A message as the admin API lists it, which is also a line of a dump. Times are epoch milliseconds. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MessageLine(
        String id,
        String state,
        long sentAt,
        @Nullable Long hiddenUntil,
        int receiveCount,
        @Nullable String groupId,
        @Nullable String deduplicationId,
        @Nullable String deadLetterSource,
        @Nullable String traceHeader,
        Map<String, Attribute> attributes,
        String body) {

    private static final Set<String> FIELDS = Set.of(
            "id",
            "state",
            "sentAt",
            "hiddenUntil",
            "receiveCount",
            "groupId",
            "deduplicationId",
            "deadLetterSource",
            "traceHeader",
            "attributes",
            "body");
    private static final Set<String> ATTRIBUTE_FIELDS = Set.of("type", "value");

    /** A binary value is in base64. */
    public record Attribute(String type, String value) {}

    static MessageLine of(Peek.Seen seen) {
        MessageContent content = seen.message().content();
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        content.attributes()
                .forEach(each -> attributes.put(each.name(), new Attribute(each.dataType(), each.valueAsText())));
        return new MessageLine(
                seen.message().id().toString(),
                switch (seen.state()) {
                    case READY -> "ready";
                    case IN_FLIGHT -> "inFlight";
                    case DELAYED -> "delayed";
                    case MOVING -> "moving";
                },
                seen.sentAt(),
                seen.state() == Slot.State.IN_FLIGHT || seen.state() == Slot.State.DELAYED ? seen.hiddenUntil() : null,
                seen.receiveCount(),
                content.groupId(),
                content.deduplicationId(),
                seen.message().deadLetterSource(),
                content.traceHeader(),
                attributes,
                new String(content.body(), UTF_8));
    }

    /** What a line adds to a queue. Throws a {@link Rejection} that names any fault in it. */
    public static LoadMessages.Entry read(JsonNode line, String queue, String senderId) {
        refuseOthers(line, FIELDS);
        String body = text(line, "body");
        if (body == null || body.isEmpty()) {
            throw invalid("The message has no body.");
        }
        MessageRules.checkBody(body);
        String groupId = text(line, "groupId");
        if (groupId == null && Queues.isFifo(queue)) {
            throw invalid("A message for a FIFO queue needs a groupId.");
        }
        String deduplicationId = text(line, "deduplicationId");
        MessageRules.checkId("groupId", groupId);
        MessageRules.checkId("deduplicationId", deduplicationId);
        String trace = text(line, "traceHeader");
        if (trace != null
                && (trace.length() > MessageRules.MAX_TRACE_HEADER_LENGTH || XmlText.indexOfForbidden(trace) >= 0)) {
            throw invalid(
                    "The traceHeader must be text of at most " + MessageRules.MAX_TRACE_HEADER_LENGTH + " characters.");
        }
        String source = text(line, "deadLetterSource");
        if (source != null && !Queues.isName(source)) {
            throw invalid("The deadLetterSource must be the name of a queue.");
        }
        MessageContent content = MessageContent.of(
                body.getBytes(UTF_8), attributesIn(line.path("attributes")), senderId, trace, groupId, deduplicationId);
        if (content.size() > MessageRules.MAX_BYTES) {
            throw invalid("The message is longer than " + MessageRules.MAX_BYTES + " bytes.");
        }
        // Back in its source, it is a dead letter no more.
        return new LoadMessages.Entry(content, queue.equals(source) ? null : source);
    }

    private static List<MessageAttribute> attributesIn(JsonNode given) {
        if (!given.isObject() && !given.isMissingNode() && !given.isNull()) {
            throw invalid("The attributes must be an object, with a member for each.");
        }
        MessageRules.checkAttributeCount(given.size());
        return given.properties().stream()
                .map(each -> attribute(each.getKey(), each.getValue()))
                .toList();
    }

    private static MessageAttribute attribute(String name, JsonNode given) {
        refuseOthers(given, ATTRIBUTE_FIELDS);
        String type = given.isString() ? "String" : text(given, "type");
        String value = given.isString() ? given.stringValue() : text(given, "value");
        if (type == null || value == null) {
            throw invalid("The attribute '" + Excerpt.of(name) + "' must be a string, or have a type and a value.");
        }
        // A topic's dead letters say why they failed in attributes that no client could send, and a dump keeps those.
        String checked = name.startsWith(MessageAttribute.SERVERS_PREFIX) ? name.replaceFirst("\\.", "-") : name;
        try {
            MessageAttribute valid = type.startsWith("Binary")
                    ? MessageRules.attribute(
                            checked, type, null, Base64.getDecoder().decode(value))
                    : MessageRules.attribute(checked, type, value, null);
            return new MessageAttribute(name, type, valid.value());
        } catch (IllegalArgumentException e) {
            throw invalid("The value of the binary attribute '" + Excerpt.of(name) + "' is not base64.");
        }
    }

    private static void refuseOthers(JsonNode object, Set<String> known) {
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                throw invalid("There is no field '" + Excerpt.of(name) + "', only "
                        + String.join(", ", new TreeSet<>(known)) + ".");
            }
        }
    }

    private static @Nullable String text(JsonNode object, String field) {
        if (!object.hasNonNull(field)) {
            return null;
        }
        if (!object.path(field).isString()) {
            throw invalid("The " + field + " must be a string, in quotes.");
        }
        return object.path(field).stringValue();
    }

    private static Rejection invalid(String message) {
        return SqsError.INVALID_PARAMETER_VALUE.because(message);
    }
}
