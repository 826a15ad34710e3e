package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.Base64;

/**
 * The checksum of an object or a part.
 *
 * @param parts how many parts' checksums this is the checksum of; zero if it is that of the data itself
 */
public record ObjectChecksum(ChecksumKind kind, byte[] value, int parts) {
    public static final String COMPOSITE = "COMPOSITE";
    public static final String FULL_OBJECT = "FULL_OBJECT";

    /** As the API has it. */
    public String text() {
        return Base64.getEncoder().encodeToString(value) + (parts == 0 ? "" : "-" + parts);
    }

    public String type() {
        return parts == 0 ? FULL_OBJECT : COMPOSITE;
    }

    Encoder encode(Encoder out) {
        return out.constant(kind).bytes(value).number(parts);
    }

    static ObjectChecksum decode(Decoder in) {
        return new ObjectChecksum(in.constant(ChecksumKind.class), in.bytes(), in.integer());
    }
}
