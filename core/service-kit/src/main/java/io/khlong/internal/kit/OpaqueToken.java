package io.khlong.internal.kit;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Bytes that a client holds and hands back, as text that is safe in URLs and shells. The checksum is no signature, so the content must hold a secret of its own. */
public final class OpaqueToken {
    /** Also makes the text start with a letter, so that no command line takes it for a flag. */
    private static final byte VERSION = 1;

    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    private OpaqueToken() {}

    public static String encode(byte[] content) {
        ByteBuffer token = ByteBuffer.allocate(1 + content.length + Integer.BYTES)
                .put(VERSION)
                .put(content);
        return BASE64.encodeToString(token.putInt(checksum(token.array())).array());
    }

    /** Null unless the text is an undamaged token. */
    public static byte @Nullable [] decode(String text) {
        byte[] token;
        try {
            token = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
        // The last character has bits to spare, which must be zero, so that one token has one spelling.
        int lastBytes = token.length % 3;
        if (lastBytes != 0
                && (lastBytes == 1 ? "AQgw" : "AEIMQUYcgkosw048").indexOf(text.charAt(text.length() - 1)) < 0) {
            return null;
        }
        int end = token.length - Integer.BYTES;
        if (end < 1 || token[0] != VERSION || ByteBuffer.wrap(token).getInt(end) != checksum(token)) {
            return null;
        }
        return Arrays.copyOfRange(token, 1, end);
    }

    private static int checksum(byte[] token) {
        CRC32 crc = new CRC32();
        crc.update(token, 0, token.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
