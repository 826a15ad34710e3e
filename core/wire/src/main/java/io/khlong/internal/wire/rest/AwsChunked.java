package io.khlong.internal.wire.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.BodyException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the aws-chunked framing off a body: chunks that each start with a size and perhaps a signature, then trailers. */
final class AwsChunked {
    private static final int MAX_LINE_BYTES = 1_024;
    private static final int MAX_TRAILERS = 16;
    private static final String CHUNK_SIGNATURE = ";chunk-signature=";
    private static final String TRAILER_SIGNATURE = "x-amz-trailer-signature";

    private enum Expecting {
        SIZE,
        DATA,
        END_OF_DATA,
        TRAILER
    }

    private final @Nullable ChunkSignatures signatures;
    private final MessageDigest digest = RequestPayload.sha256();
    private final StringBuilder line = new StringBuilder();
    private final Map<String, String> trailers = new LinkedHashMap<>();
    private Expecting expecting = Expecting.SIZE;
    private long dataLeft;
    private String signature = "";
    private int trailerLines;

    /** Null signatures are not checked. */
    AwsChunked(@Nullable ChunkSignatures signatures) {
        this.signatures = signatures;
    }

    /** Passes the data on, and stops where the sink leaves some. */
    void decode(ByteBuffer in, Consumer<ByteBuffer> sink) {
        while (in.hasRemaining()) {
            if (expecting != Expecting.DATA) {
                addToLine((char) (in.get() & 0xFF));
                continue;
            }
            ByteBuffer data = in.slice(in.position(), (int) Math.min(in.remaining(), dataLeft));
            sink.accept(data);
            int taken = data.position();
            if (signatures != null) {
                digest.update(in.slice(in.position(), taken));
            }
            in.position(in.position() + taken);
            dataLeft -= taken;
            if (data.hasRemaining()) {
                return;
            }
            if (dataLeft == 0) {
                checkChunk();
                expecting = Expecting.END_OF_DATA;
            }
        }
    }

    /** For the end of the body. Returns the trailers, by their names in lower case. */
    Map<String, String> finish() {
        if (!line.isEmpty()) {
            addToLine('\n');
        }
        if (expecting != Expecting.TRAILER) {
            throw malformed("it ends before its last chunk");
        }
        String trailerSignature = trailers.remove(TRAILER_SIGNATURE);
        if (signatures != null && !trailers.isEmpty()) {
            trailers.forEach((name, value) -> digest.update((name + ":" + value + "\n").getBytes(ISO_8859_1)));
            signatures.checkTrailer(digest.digest(), requireNonNullElse(trailerSignature, ""));
        }
        return trailers;
    }

    private void addToLine(char next) {
        if (next != '\n') {
            if (line.append(next).length() > MAX_LINE_BYTES) {
                throw malformed("a line of its framing is too long");
            }
            return;
        }
        String text = line.toString().strip();
        line.setLength(0);
        switch (expecting) {
            case SIZE -> beginChunk(text);
            case TRAILER -> addTrailer(text);
            case DATA, END_OF_DATA -> {
                if (!text.isEmpty()) {
                    throw malformed("a chunk is longer than it says");
                }
                expecting = Expecting.SIZE;
            }
        }
    }

    private void beginChunk(String header) {
        String size = header.split(";", 2)[0];
        if (size.isEmpty() || size.length() > 15 || !size.chars().allMatch(HexFormat::isHexDigit)) {
            throw malformed("a chunk does not start with its size");
        }
        dataLeft = HexFormat.fromHexDigitsToLong(size);
        signature = header.startsWith(CHUNK_SIGNATURE, size.length())
                ? header.substring(size.length() + CHUNK_SIGNATURE.length())
                : "";
        expecting = dataLeft == 0 ? Expecting.TRAILER : Expecting.DATA;
        if (dataLeft == 0) {
            checkChunk();
        }
    }

    private void checkChunk() {
        if (signatures != null) {
            signatures.checkChunk(digest.digest(), signature);
        }
    }

    private void addTrailer(String text) {
        int colon = text.indexOf(':');
        if (++trailerLines > MAX_TRAILERS || (colon <= 0 && !text.isEmpty())) {
            throw malformed("what follows its last chunk is not a list of trailers");
        }
        if (colon > 0) {
            trailers.put(
                    text.substring(0, colon).toLowerCase(Locale.ROOT),
                    text.substring(colon + 1).strip());
        }
    }

    private static BodyException malformed(String fault) {
        return new BodyException(400, "IncompleteBody", "The body is not valid aws-chunked: " + fault + ".");
    }
}
