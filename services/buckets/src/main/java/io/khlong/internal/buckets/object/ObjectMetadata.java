package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client says about an object.
 *
 * @param headers by their members' names in the API, such as {@code ContentType}
 * @param user the {@code x-amz-meta-} headers, without that prefix
 */
public record ObjectMetadata(Map<String, String> headers, Map<String, String> user, Map<String, String> tags) {
    public static final String CONTENT_TYPE = "ContentType";
    public static final String CONTENT_ENCODING = "ContentEncoding";
    public static final String STORAGE_CLASS = "StorageClass";
    public static final String ENCRYPTION = "ServerSideEncryption";
    public static final String KMS_KEY = "SSEKMSKeyId";

    public ObjectMetadata withTags(Map<String, String> others) {
        return new ObjectMetadata(headers, user, others);
    }

    public ObjectMetadata withHeaders(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(more);
        return new ObjectMetadata(all, user, tags);
    }

    /** About what it takes to store, with its object's key. */
    public long bytesWith(String key) {
        return key.length() + lengthOf(headers) + lengthOf(user) + lengthOf(tags);
    }

    private static long lengthOf(Map<String, String> texts) {
        long length = 0;
        for (Map.Entry<String, String> each : texts.entrySet()) {
            length += each.getKey().length() + each.getValue().length();
        }
        return length;
    }

    public String storageClass() {
        return headers.getOrDefault(STORAGE_CLASS, "STANDARD");
    }

    /** As on AWS, every object says that it has at least this. */
    public String encryption() {
        return headers.getOrDefault(ENCRYPTION, "AES256");
    }

    public @Nullable String kmsKey() {
        return headers.get(KMS_KEY);
    }

    Encoder encode(Encoder out) {
        return out.textMap(headers).textMap(user).textMap(tags);
    }

    static ObjectMetadata decode(Decoder in) {
        return new ObjectMetadata(in.textMap(), in.textMap(), in.textMap());
    }
}
