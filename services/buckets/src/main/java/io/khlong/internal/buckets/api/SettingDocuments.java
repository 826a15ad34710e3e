package io.khlong.internal.buckets.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.shape.StructureShape;

/** A bucket's configurations as they are stored: in the JSON form of their shapes, so that they read back as they were set. */
final class SettingDocuments {
    private static final int MAX_BYTES = 256 << 10;

    private SettingDocuments() {}

    static <T> String of(StructureShape<T> shape, T configuration) {
        byte[] document = Json.toBytes(shape, configuration);
        if (document.length > MAX_BYTES) {
            throw BucketError.INVALID_REQUEST.because("A configuration can have at most " + MAX_BYTES + " bytes.");
        }
        return new String(document, UTF_8);
    }

    static <T> T read(StructureShape<T> shape, String document) {
        return Json.read(document.getBytes(UTF_8), shape).value();
    }
}
