package io.khlong.internal.wire.http;

import io.khlong.internal.wire.admission.BodyBudget;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Gathers one request's body, within the size limit. */
final class RequestBody {
    /** Above anything that AWS accepts, even after percent-encoding or base64. */
    static final int MAX_BYTES = BodyBudget.MAX_BODY_BYTES;

    private static final int MAX_GZIP_RATIO = 1032;
    private static final byte[] EMPTY = new byte[0];

    private final boolean gzipped;
    private final long declaredLength;
    private byte[] bytes = EMPTY;
    private int length;

    RequestBody(HttpRequest head, boolean inflates) throws UnreadableRequestException {
        String encoding = head.headers().get(HttpHeaderNames.CONTENT_ENCODING);
        gzipped = inflates && "gzip".equalsIgnoreCase(encoding);
        declaredLength = HttpUtil.getContentLength(head, 0L);
        if (declaredLength > MAX_BYTES) {
            throw tooLarge();
        }
    }

    /** The most memory that this body may come to need, once this many more bytes have been added. */
    long bytesNeededWith(int more) {
        long known = Math.max(declaredLength, (long) length + more);
        boolean openEnded = known > declaredLength && known > BodyBudget.UNBUDGETED_BYTES;
        return openEnded ? MAX_BYTES : Math.min(MAX_BYTES, gzipped ? known * MAX_GZIP_RATIO : known);
    }

    void add(ByteBuf content) throws UnreadableRequestException {
        int more = content.readableBytes();
        if (more > MAX_BYTES - length) {
            throw tooLarge();
        }
        if (length + more > bytes.length) {
            long capacity = declaredLength >= length + more ? declaredLength : Math.max(length + more, 2L * length);
            bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, MAX_BYTES));
        }
        content.readBytes(bytes, length, more);
        length += more;
    }

    int capacity() {
        return bytes.length;
    }

    int length() {
        return length;
    }

    /** The body as it came, if {@link #finish} changes it. */
    byte @Nullable [] compressed() {
        return gzipped ? received() : null;
    }

    private byte[] received() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    byte[] finish() throws UnreadableRequestException {
        if (!gzipped) {
            return received();
        }
        try (InputStream inflating = new GZIPInputStream(new ByteArrayInputStream(bytes, 0, length))) {
            byte[] inflated = inflating.readNBytes(MAX_BYTES + 1);
            if (inflated.length > MAX_BYTES) {
                throw tooLarge();
            }
            return inflated;
        } catch (IOException e) {
            throw new UnreadableRequestException(400, "BadRequest", "The body is not valid gzip: " + e.getMessage());
        }
    }

    private static UnreadableRequestException tooLarge() {
        return new UnreadableRequestException(
                413, "RequestEntityTooLarge", "The request body must be at most " + MAX_BYTES + " bytes.");
    }
}
