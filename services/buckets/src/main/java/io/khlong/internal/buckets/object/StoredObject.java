package io.khlong.internal.buckets.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An object's row. Its data is in the chunks of its content, which never change: a new version has a new content.
 *
 * @param etag without quotes
 * @param modifiedAt epoch milliseconds, in whole seconds
 * @param sequence orders the changes in its bucket
 * @param partCount zero unless it was uploaded in parts
 */
public record StoredObject(
        long content,
        long size,
        String etag,
        long modifiedAt,
        long sequence,
        int partCount,
        ObjectChecksum checksum,
        ObjectMetadata metadata) {
    /** Of one request: a put, a part or a copy. */
    public static final long MAX_PUT_BYTES = 5L << 30;

    public static final long MAX_BYTES = 100L << 30;

    private static final int MAX_KEY_BYTES = 1_024;
    private static final int VERSION = 1;

    public static void checkSize(long bytes, long limit) {
        if (bytes > limit) {
            throw BucketError.ENTITY_TOO_LARGE.about("ProposedSize", "" + bytes, "MaxSizeAllowed", "" + limit);
        }
    }

    public static void checkKey(String key) {
        int bytes = key.getBytes(UTF_8).length;
        if (bytes > MAX_KEY_BYTES) {
            throw BucketError.KEY_TOO_LONG.about("Size", "" + bytes, "MaxSizeAllowed", "" + MAX_KEY_BYTES);
        }
    }

    public static String quoted(String etag) {
        return '"' + etag + '"';
    }

    public Blob blob() {
        return new Blob(content, 0);
    }

    /** Whether a condition's list of entity tags, or its star, names this object. */
    public boolean matches(String etags) {
        return Stream.of(etags.split(",", -1))
                .map(tag -> tag.strip().replaceFirst("^W/", "").replace("\"", ""))
                .anyMatch(tag -> tag.equals(etag) || tag.equals("*"));
    }

    public StoredObject withTags(Map<String, String> tags) {
        return new StoredObject(
                content, size, etag, modifiedAt, sequence, partCount, checksum, metadata.withTags(tags));
    }

    public byte[] encode() {
        Encoder out = new Encoder(VERSION, 160)
                .fixed(content)
                .number(size)
                .text(etag)
                .number(modifiedAt)
                .number(sequence)
                .number(partCount);
        return metadata.encode(checksum.encode(out)).toBytes();
    }

    public static StoredObject decode(byte[] row) {
        Decoder in = new Decoder(row, VERSION);
        return new StoredObject(
                in.fixed(),
                in.number(),
                in.text(),
                in.number(),
                in.number(),
                in.integer(),
                ObjectChecksum.decode(in),
                ObjectMetadata.decode(in));
    }
}
