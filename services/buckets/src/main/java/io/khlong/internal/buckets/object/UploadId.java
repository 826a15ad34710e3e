package io.khlong.internal.buckets.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.OpaqueToken;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Names a multipart upload. Policies judge each of its calls by the ACL and the encryption that it began with, so those
 * are part of its name: an id with others names no upload.
 *
 * @param sequence its place among its bucket's changes
 * @param content that of the object which it will become
 */
public record UploadId(String key, long sequence, long content, Terms terms) {
    private static final int FIXED_BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** Each is empty if it was not asked for. */
    public record Terms(String acl, String encryption) {
        public static Terms of(@Nullable String acl, @Nullable String encryption) {
            return new Terms(requireNonNullElse(acl, ""), requireNonNullElse(encryption, ""));
        }
    }

    /** Null unless the text is the id of an upload to this key. */
    public static @Nullable UploadId parse(String key, String text) {
        byte[] bytes = OpaqueToken.decode(text);
        if (bytes == null || bytes.length < FIXED_BYTES) {
            return null;
        }
        String[] terms = new String(bytes, FIXED_BYTES, bytes.length - FIXED_BYTES, UTF_8).split(" ", -1);
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long sequence = in.getLong();
        long content = in.getLong();
        return terms.length == 2 && in.getInt() == key.hashCode()
                ? new UploadId(key, sequence, content, new Terms(terms[0], terms[1]))
                : null;
    }

    public static Rejection notFound(String text) {
        return BucketError.NO_SUCH_UPLOAD.about("UploadId", text);
    }

    public String text() {
        byte[] asked = (terms.acl + " " + terms.encryption).getBytes(UTF_8);
        return OpaqueToken.encode(ByteBuffer.allocate(FIXED_BYTES + asked.length)
                .putLong(sequence)
                .putLong(content)
                .putInt(key.hashCode())
                .put(asked)
                .array());
    }
}
