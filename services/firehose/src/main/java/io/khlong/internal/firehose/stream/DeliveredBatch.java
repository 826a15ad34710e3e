package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Records that have left a delivery stream together.
 *
 * @param cause why the first of them failed, if they went to the error output
 * @param object null if the destination took them directly
 */
public record DeliveredBatch(
        long at, Lane lane, long records, @Nullable Failure cause, DeliveredObject.@Nullable Location object) {
    private static final int VERSION = 1;

    byte[] encode() {
        Encoder out = new Encoder(VERSION).number(at).constant(lane).number(records);
        Failure.encode(cause, out);
        out.flag(object != null);
        if (object != null) {
            object.encode(out);
        }
        return out.toBytes();
    }

    static DeliveredBatch decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new DeliveredBatch(
                in.number(),
                in.constant(Lane.class),
                in.number(),
                Failure.decode(in),
                in.flag() ? DeliveredObject.Location.decode(in) : null);
    }
}
