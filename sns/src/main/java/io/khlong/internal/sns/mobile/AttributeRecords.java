package io.khlong.internal.sns.mobile;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.util.Map;

/** A stored map of attributes. */
public final class AttributeRecords {
    private static final int VERSION = 1;

    private AttributeRecords() {}

    static byte[] encode(Map<String, String> attributes) {
        return new Encoder(VERSION).textMap(attributes).toBytes();
    }

    public static Map<String, String> decode(byte[] stored) {
        return new Decoder(stored, VERSION).textMap();
    }
}
