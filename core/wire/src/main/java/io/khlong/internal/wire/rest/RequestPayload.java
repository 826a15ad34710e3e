package io.khlong.internal.wire.rest;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.http.BodyException;
import io.khlong.internal.wire.http.BodyStream;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.text.Alphabet;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The data in a REST request's body, without any framing. Its last part is handed over only if the whole has the length
 * and the SHA-256 that the request gave. Any thread may use it, one call after another.
 */
public final class RequestPayload {
    public static final String CONTENT_SHA256 = "x-amz-content-sha256";
    private static final String STREAMING = "STREAMING-";

    private final Exchange exchange;
    private final BodyStream body;
    private final @Nullable AwsChunked framing;
    private final long length;
    private final boolean absent;
    private final String declaredSha256;
    private final @Nullable MessageDigest digest;
    private Map<String, String> trailers = Map.of();
    private long readBytes;

    RequestPayload(Exchange exchange, @Nullable ChunkSignatures signatures) {
        this.exchange = exchange;
        this.body = exchange.bodyStream();
        declaredSha256 = requireNonNullElse(exchange.header(CONTENT_SHA256), "UNSIGNED-PAYLOAD");
        String decodedLength = exchange.header("x-amz-decoded-content-length");
        boolean framed = declaredSha256.startsWith(STREAMING)
                || (decodedLength != null
                        && requireNonNullElse(exchange.header(HttpHeaderNames.CONTENT_ENCODING), "")
                                .contains("aws-chunked"));
        boolean hashed = declaredSha256.length() == 64 && declaredSha256.chars().allMatch(HexFormat::isHexDigit);
        if (!hashed && !framed && !declaredSha256.equals("UNSIGNED-PAYLOAD")) {
            throw new BodyException(
                    400,
                    "InvalidArgument",
                    CONTENT_SHA256 + " must be UNSIGNED-PAYLOAD, a STREAMING- value or a SHA-256.");
        }
        framing = framed ? new AwsChunked(signatures) : null;
        digest = hashed ? sha256() : null;
        String declared = framed ? decodedLength : exchange.header(HttpHeaderNames.CONTENT_LENGTH);
        if (declared != null && !Alphabet.DIGITS.spells(declared, 18)) {
            throw new BodyException(400, "InvalidArgument", "The length of the content must be a whole number.");
        }
        boolean open =
                framed || exchange.isBodyArriving() || exchange.header(HttpHeaderNames.TRANSFER_ENCODING) != null;
        length = declared != null ? Long.parseLong(declared) : open ? -1 : exchange.body().length;
        absent = declared == null && length == 0;
    }

    /** As the request declares it, or -1. */
    public long length() {
        return length;
    }

    /** Whether the request says nothing of a body, as opposed to having an empty one. */
    public boolean isAbsent() {
        return absent;
    }

    /** Those of an aws-chunked body, once its last part has been read. */
    public @Nullable String trailer(String name) {
        return trailers.get(name);
    }

    /**
     * Reads this many bytes, or what is left. It fails with a {@link BodyException}, or with what a {@link
     * ChunkSignatures} throws.
     *
     * @param hasher where the part is hashed, and so where the future completes
     */
    public CompletableFuture<BodyPart> next(int maxBytes, Executor hasher) {
        int bytes = (int) (length < 0 ? maxBytes : Math.min(maxBytes, length - readBytes));
        CompletableFuture<Runnable> room = bytes <= BodyBudget.UNBUDGETED_BYTES && !exchange.isBodyArriving()
                ? completedFuture(() -> {})
                : exchange.reserveBodyPart(bytes);
        return room.thenCompose(release -> {
            byte[] array = new byte[bytes];
            ByteBuffer part = ByteBuffer.wrap(array);
            Consumer<ByteBuffer> fill = data -> {
                int count = Math.min(data.remaining(), part.remaining());
                part.put(data.slice(data.position(), count));
                data.position(data.position() + count);
            };
            return body.read(framing == null ? fill : in -> framing.decode(in, fill))
                    .thenApplyAsync(
                            ended -> new BodyPart(
                                    checked(part.hasRemaining() ? Arrays.copyOf(array, part.position()) : array, ended),
                                    ended,
                                    release),
                            hasher)
                    .whenComplete((read, failure) -> {
                        if (failure != null) {
                            release.run();
                        }
                    });
        });
    }

    private byte[] checked(byte[] bytes, boolean ended) {
        readBytes += bytes.length;
        if (length >= 0 && ended != (readBytes == length)) {
            throw new BodyException(
                    400,
                    "IncompleteBody",
                    "The body does not have the " + length + " bytes that the request declares.");
        }
        if (ended && framing != null) {
            trailers = framing.finish();
        }
        if (digest != null) {
            digest.update(bytes);
            if (ended && !HexFormat.of().formatHex(digest.digest()).equalsIgnoreCase(declaredSha256)) {
                throw new BodyException(
                        400,
                        "XAmzContentSHA256Mismatch",
                        "The provided 'x-amz-content-sha256' header does not match what was computed.");
            }
        }
        return bytes;
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
