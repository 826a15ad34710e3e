package io.khlong.internal.buckets.bucket;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;

/**
 * A notification that its queue or topic refused.
 *
 * @param refusedAt epoch milliseconds
 * @param destination an ARN
 */
public record RefusedEvent(long refusedAt, String destination, String reason, String message) {
    private static final int VERSION = 1;

    byte[] encode() {
        return new Encoder(VERSION)
                .number(refusedAt)
                .text(destination)
                .text(reason)
                .text(message)
                .toBytes();
    }

    public static RefusedEvent decode(byte[] row) {
        Decoder in = new Decoder(row, VERSION);
        return new RefusedEvent(in.number(), in.text(), in.text(), in.text());
    }
}
