package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * An object that an attempt has stored.
 *
 * @param cause why the first of its records failed, if it is of the error output
 */
public record DeliveredObject(
        Location location, long records, @Nullable Failure cause) {
    /** The names are stored. */
    public enum Place {
        BUCKET,
        FOLDER,
        OUTSIDE
    }

    public record Location(Place place, String bucket, String key, long bytes) {
        void encode(Encoder out) {
            out.constant(place).text(bucket).text(key).number(bytes);
        }

        static Location decode(Decoder in) {
            return new Location(in.constant(Place.class), in.text(), in.text(), in.number());
        }
    }
}
