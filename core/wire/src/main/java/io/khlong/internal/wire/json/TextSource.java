package io.khlong.internal.wire.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.util.ByteArrayBuilder;

/**
 * A request in JSON. Its blobs are decoded from the body itself by the JDK, which uses vector instructions and is several
 * times faster than the parser.
 */
final class TextSource extends JsonSource {
    private static final int WINDOW_BYTES = 8 << 10;

    private final byte[] body;

    /** A part of the body as text, because only a string can be searched with vector instructions. */
    private String window = "";

    private int windowStart;

    /** A client that escapes one slash escapes them all. */
    private boolean escapes;

    TextSource(JsonParser parser, MemberNames memberNames, byte[] body) {
        super(parser, memberNames);
        this.body = body;
    }

    /** The parser's own way to a long string goes through a builder, a character at a time. */
    @Override
    String decodeString() {
        return body.length < WINDOW_BYTES
                ? parser.getString()
                : new String(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
    }

    @Override
    byte[] decodeBlob() {
        byte[] plain = escapes ? null : decodeInPlace();
        if (plain != null) {
            return plain;
        }
        // Jackson holds base64 to the limit on texts unless it is streamed, and a Kinesis record may be far longer.
        ByteArrayBuilder blob = new ByteArrayBuilder();
        parser.readBinaryValue(blob);
        return blob.toByteArray();
    }

    /** Null unless the text is plain, padded base64, which leaves escapes, spaces and faults to the parser. */
    private byte @Nullable [] decodeInPlace() {
        int start = (int) parser.currentTokenLocation().getByteOffset() + 1;
        // The parser knows no offset in bytes unless the body is UTF-8.
        int length = start == 0 ? -1 : nextQuote(start) - start;
        if (length < 0 || length % 4 != 0) {
            return null;
        }
        try {
            return Base64.getDecoder()
                    .decode(ByteBuffer.wrap(body, start, length))
                    .array();
        } catch (IllegalArgumentException e) {
            escapes = true;
            return null;
        }
    }

    private int nextQuote(int from) {
        int found = window.indexOf('"', from - windowStart);
        while (found < 0 && windowStart + window.length() < body.length) {
            windowStart = Math.max(from, windowStart + window.length());
            window = new String(body, windowStart, Math.min(WINDOW_BYTES, body.length - windowStart), ISO_8859_1);
            found = window.indexOf('"');
        }
        return found < 0 ? -1 : windowStart + found;
    }
}
