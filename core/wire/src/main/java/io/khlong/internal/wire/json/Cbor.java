package io.khlong.internal.wire.json;

import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.Shape;
import io.khlong.internal.wire.shape.ShapeSink;
import java.io.OutputStream;
import java.time.Instant;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.dataformat.cbor.CBORGenerator;
import tools.jackson.dataformat.cbor.CBORWriteFeature;

/**
 * Reads and writes shapes in AWS's CBOR: the same tree as its JSON, but with raw blobs, and with times as a whole number
 * of milliseconds under the tag that RFC 8949 gives to seconds. Smithy's RPC v2 follows the RFC, and has methods of its own.
 */
public final class Cbor {
    private static final byte[] EMPTY_MAP = {(byte) 0xA0};
    private static final int EPOCH_TIME_TAG = 1;

    private static final CBORFactory FACTORY = CBORFactory.builder()
            .streamReadConstraints(Json.LIMITS)
            .enable(CBORWriteFeature.LENIENT_UTF_ENCODING)
            .build();

    private static final MemberNames NAMES = new MemberNames(FACTORY);

    private Cbor() {}

    /** An empty body counts as an empty map. */
    public static <T> Bound<T> read(byte[] body, Shape<T> shape) {
        return read(body, shape, false);
    }

    public static <T> Bound<T> readWithSeconds(byte[] body, Shape<T> shape) {
        return read(body, shape, true);
    }

    private static <T> Bound<T> read(byte[] body, Shape<T> shape, boolean seconds) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), body.length == 0 ? EMPTY_MAP : body)) {
            return new Source(parser, seconds).readDocument(shape);
        } catch (JacksonException e) {
            throw new MalformedInputException("The request is not valid CBOR: " + e.getOriginalMessage());
        }
    }

    public static void write(OutputStream out, Consumer<JsonGenerator> document) {
        try (JsonGenerator cbor = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
            document.accept(cbor);
        }
    }

    /** For a generator that {@link #write} has made. */
    public static ShapeSink sink(JsonGenerator cbor) {
        return sink(cbor, false);
    }

    public static ShapeSink sinkWithSeconds(JsonGenerator cbor) {
        return sink(cbor, true);
    }

    private static ShapeSink sink(JsonGenerator cbor, boolean seconds) {
        return new JsonSink(cbor) {
            @Override
            public void blob(byte[] value) {
                json.writeBinary(value);
            }

            @Override
            public void timestamp(Instant value) {
                ((CBORGenerator) json).writeTag(EPOCH_TIME_TAG);
                if (seconds) {
                    json.writeNumber(value.toEpochMilli() / 1000.0);
                } else {
                    json.writeNumber(value.toEpochMilli());
                }
            }
        };
    }

    private static final class Source extends JsonSource {
        /** As seconds this would be in the year 5138, and as milliseconds it is in 1973. */
        private static final double LARGEST_SECONDS = 1e11;

        private final boolean seconds;

        Source(JsonParser parser, boolean seconds) {
            super(parser, NAMES);
            this.seconds = seconds;
        }

        @Override
        public byte[] readBlob() {
            return parser.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT) && parser.getEmbeddedObject() instanceof byte[] blob
                    ? blob
                    : super.readBlob();
        }

        /** A fraction comes from a client that follows the RFC. */
        @Override
        public Instant readTimestamp() {
            double number = readDouble();
            boolean inMillis = parser.hasToken(JsonToken.VALUE_NUMBER_INT) || number > LARGEST_SECONDS;
            return instantAt(inMillis && !seconds ? number / 1000 : number);
        }
    }
}
