package io.khlong.internal.sqs.message;

import io.khlong.internal.kit.MessageAttribute;
import org.jspecify.annotations.Nullable;

/**
 * When a batch for another service is full.
 *
 * @param maxJsonBytes the most that it may take as JSON
 * @param jsonBytesPerMessage what the consumer writes around each message's body and attributes
 */
public record BatchLimits(int maxMessages, long maxJsonBytes, int jsonBytesPerMessage) {
    /** The names and punctuation of one attribute. */
    private static final int JSON_BYTES_PER_ATTRIBUTE = 100;

    /** At least what the message adds to a batch. */
    public long jsonBytesOf(MessageContent content) {
        long bytes = jsonBytesPerMessage
                + escapedLength(content.body())
                + 2L * content.senderId().length();
        for (MessageAttribute attribute : content.attributes()) {
            bytes += JSON_BYTES_PER_ATTRIBUTE
                    + 3L * attribute.name().length()
                    + 6L * attribute.dataType().length();
            bytes += attribute.isBinary() ? attribute.value().length * 4L / 3 : escapedLength(attribute.value());
        }
        return bytes
                + 2 * (lengthOf(content.groupId()) + lengthOf(content.deduplicationId()))
                + 6 * lengthOf(content.traceHeader());
    }

    private static long lengthOf(@Nullable String text) {
        return text == null ? 0 : 15 + text.length();
    }

    /** The only control characters that a message can hold have escapes of two bytes. */
    private static long escapedLength(byte[] text) {
        long length = text.length;
        for (byte next : text) {
            length += (next >= 0 && next < ' ') || next == '"' || next == '\\' ? 1 : 0;
        }
        return length;
    }
}
