package io.khlong.internal.sqs.message;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The part of a queued message that never changes, which is its entry in the queue's log.
 *
 * @param deadLetterSource the name of the queue that gave up on it, which shares this one's account and region
 */
public record StoredMessage(
        UUID id, MessageContent content, @Nullable String deadLetterSource) {
    private static final int VERSION = 1;

    public byte[] encode() {
        int size = 1 + 2 * Long.BYTES + content.encodedSize() + Encoder.sizeOfText(deadLetterSource);
        Encoder out = new Encoder(VERSION, size).uuid(id);
        return content.encode(out).optionalText(deadLetterSource).toBytes();
    }

    public static StoredMessage decode(ByteSlice stored) {
        Decoder in = stored.decoder(VERSION);
        return new StoredMessage(in.uuid(), MessageContent.decode(in), in.optionalText());
    }
}
