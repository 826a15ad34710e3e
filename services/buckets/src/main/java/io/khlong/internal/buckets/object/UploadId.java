package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.OpaqueToken;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Names a multipart upload.
 *
 * @param sequence its place among its bucket's changes
 * @param content that of the object which it will become
 */
public record UploadId(String key, long sequence, long content) {
    private static final int BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** Null unless the text is the id of an upload to this key. */
    public static @Nullable UploadId parse(String key, String text) {
        byte[] bytes = OpaqueToken.decode(text);
        if (bytes == null || bytes.length != BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        UploadId id = new UploadId(key, in.getLong(), in.getLong());
        return in.getInt() == key.hashCode() ? id : null;
    }

    public static Rejection notFound(String text) {
        return BucketError.NO_SUCH_UPLOAD.about("UploadId", text);
    }

    public String text() {
        return OpaqueToken.encode(ByteBuffer.allocate(BYTES)
                .putLong(sequence)
                .putLong(content)
                .putInt(key.hashCode())
                .array());
    }
}
