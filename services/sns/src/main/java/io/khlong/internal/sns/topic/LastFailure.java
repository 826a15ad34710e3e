package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;

/**
 * The last delivery to a subscription that did not work.
 *
 * @param recovered whether one has worked since
 */
public record LastFailure(long at, String reason, String detail, boolean recovered) {
    private static final int VERSION = 1;

    byte[] encode() {
        return new Encoder(VERSION)
                .number(at)
                .text(reason)
                .text(detail)
                .flag(recovered)
                .toBytes();
    }

    static LastFailure decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new LastFailure(in.number(), in.text(), in.text(), in.flag());
    }
}
