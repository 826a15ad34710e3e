package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.kit.Digests;
import java.util.List;

/**
 * A part of a multipart upload, or of the object that it became.
 *
 * @param id with the upload's content, it names the part's {@link Blob}
 * @param checksum in the upload's algorithm
 */
public record StoredPart(int number, long id, long size, byte[] md5, ObjectChecksum checksum, long modifiedAt) {
    public static final int MAX_NUMBER = 10_000;

    private static final int VERSION = 1;

    public String etag() {
        return Digests.hex(md5);
    }

    public static byte[] encode(List<StoredPart> parts) {
        return new Encoder(VERSION)
                .list(
                        parts,
                        (part, out) -> part.checksum
                                .encode(out.number(part.number)
                                        .fixed(part.id)
                                        .number(part.size)
                                        .bytes(part.md5))
                                .number(part.modifiedAt))
                .toBytes();
    }

    /** An upload's row has one, and an object's manifest has all. */
    public static List<StoredPart> decode(byte[] row) {
        return new Decoder(row, VERSION)
                .list(in -> new StoredPart(
                        in.integer(), in.fixed(), in.number(), in.bytes(), ObjectChecksum.decode(in), in.number()));
    }
}
