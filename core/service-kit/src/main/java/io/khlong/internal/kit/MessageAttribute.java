package io.khlong.internal.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message attribute. The value is raw bytes for a Binary type, and otherwise UTF-8. */
public record MessageAttribute(String name, String dataType, byte[] value) {
    /** No client can send an attribute whose name starts so, and a receive gets one only if it asks by name. */
    public static final String SERVERS_PREFIX = "AWS.";

    public boolean isBinary() {
        return dataType.startsWith("Binary");
    }

    /** In base64 if it is binary. */
    public String valueAsText() {
        return isBinary() ? Base64.getEncoder().encodeToString(value) : new String(value, UTF_8);
    }

    /** What it adds to the size of its message. */
    public int size() {
        return name.getBytes(UTF_8).length + dataType.getBytes(UTF_8).length + value.length;
    }

    /** The digest that SDKs check: null for no attributes, which must be sorted by name. */
    public static @Nullable String md5(List<MessageAttribute> attributes) {
        if (attributes.isEmpty()) {
            return null;
        }
        int framing = 3 * Integer.BYTES + 1;
        ByteBuffer all = ByteBuffer.allocate(
                attributes.stream().mapToInt(each -> each.size() + framing).sum());
        for (MessageAttribute attribute : attributes) {
            putSized(all, attribute.name.getBytes(UTF_8));
            putSized(all, attribute.dataType.getBytes(UTF_8));
            all.put((byte) (attribute.isBinary() ? 2 : 1));
            putSized(all, attribute.value);
        }
        return Digests.hex(Digests.md5(all.array()));
    }

    private static void putSized(ByteBuffer buffer, byte[] bytes) {
        buffer.putInt(bytes.length).put(bytes);
    }

    public void encode(Encoder out) {
        out.text(name).text(dataType).bytes(value);
    }

    public static MessageAttribute decode(Decoder in) {
        return new MessageAttribute(in.text(), in.text(), in.bytes());
    }
}
