package io.khlong.internal.sqs.message;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.MessageAttribute;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sender supplies.
 *
 * @param body UTF-8
 * @param attributes sorted by name
 */
public record MessageContent(
        byte[] body,
        byte[] bodyMd5,
        List<MessageAttribute> attributes,
        String senderId,
        @Nullable String traceHeader,
        @Nullable String groupId,
        @Nullable String deduplicationId) {

    public static MessageContent of(
            byte[] body,
            List<MessageAttribute> attributes,
            String senderId,
            @Nullable String traceHeader,
            @Nullable String groupId,
            @Nullable String deduplicationId) {
        List<MessageAttribute> sorted = attributes.size() < 2
                ? attributes
                : attributes.stream()
                        .sorted(Comparator.comparing(MessageAttribute::name))
                        .toList();
        return new MessageContent(body, Digests.md5(body), sorted, senderId, traceHeader, groupId, deduplicationId);
    }

    public MessageContent withDeduplicationId(@Nullable String id) {
        return new MessageContent(body, bodyMd5, attributes, senderId, traceHeader, groupId, id);
    }

    /** The size that limits apply to. */
    public int size() {
        int size = body.length;
        for (MessageAttribute attribute : attributes) {
            size += attribute.size();
        }
        return size;
    }

    /** Exact unless there are attributes or texts beyond ASCII, which spares most messages a copy. */
    int encodedSize() {
        return Encoder.sizeOfBytes(body.length)
                + Encoder.sizeOfBytes(bodyMd5.length)
                + 1
                + size()
                - body.length
                + 8 * attributes.size()
                + Encoder.sizeOfText(senderId)
                + Encoder.sizeOfText(traceHeader)
                + Encoder.sizeOfText(groupId)
                + Encoder.sizeOfText(deduplicationId);
    }

    public Encoder encode(Encoder out) {
        return out.bytes(body)
                .bytes(bodyMd5)
                .list(attributes, MessageAttribute::encode)
                .text(senderId)
                .optionalText(traceHeader)
                .optionalText(groupId)
                .optionalText(deduplicationId);
    }

    public static MessageContent decode(Decoder in) {
        return new MessageContent(
                in.bytes(),
                in.bytes(),
                in.list(MessageAttribute::decode),
                in.text(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText());
    }
}
