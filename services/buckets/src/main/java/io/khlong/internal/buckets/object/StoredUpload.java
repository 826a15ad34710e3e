package io.khlong.internal.buckets.object;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload in progress.
 *
 * @param keyExisted whether its key had an object when it began
 * @param algorithm null if the client chose none
 * @param bytes of its parts so far
 */
public record StoredUpload(
        UploadId id,
        long initiatedAt,
        String initiator,
        boolean keyExisted,
        @Nullable ChecksumKind algorithm,
        boolean composite,
        ObjectMetadata metadata,
        long bytes) {
    private static final int VERSION = 2;

    /** That in which its parts' checksums are kept. */
    public ChecksumKind checksumKind() {
        return requireNonNullElse(algorithm, ChecksumKind.DEFAULT);
    }

    public @Nullable String algorithmName() {
        return algorithm == null ? null : algorithm.name();
    }

    public @Nullable String checksumType() {
        return algorithm == null ? null : composite ? ObjectChecksum.COMPOSITE : ObjectChecksum.FULL_OBJECT;
    }

    public StoredUpload grownBy(long more) {
        return new StoredUpload(id, initiatedAt, initiator, keyExisted, algorithm, composite, metadata, bytes + more);
    }

    public byte[] encode() {
        Encoder out = new Encoder(VERSION)
                .number(id.sequence())
                .fixed(id.content())
                .text(id.terms().acl())
                .text(id.terms().encryption())
                .number(initiatedAt)
                .text(initiator)
                .flag(keyExisted)
                .text(requireNonNullElse(algorithmName(), ""))
                .flag(composite);
        return metadata.encode(out).number(bytes).toBytes();
    }

    /** Null unless the row is that of this very upload. Its key holds only part of the id. */
    public static @Nullable StoredUpload named(UploadId id, byte @Nullable [] row) {
        StoredUpload upload = row == null ? null : decode(id.key(), row);
        return upload != null && upload.id.equals(id) ? upload : null;
    }

    public static StoredUpload decode(String key, byte[] row) {
        Decoder in = new Decoder(row, VERSION);
        return new StoredUpload(
                new UploadId(key, in.number(), in.fixed(), new UploadId.Terms(in.text(), in.text())),
                in.number(),
                in.text(),
                in.flag(),
                ChecksumKind.named(in.text()),
                in.flag(),
                ObjectMetadata.decode(in),
                in.version() < 2 ? 0 : in.number());
    }
}
