package io.khlong.internal.wire.json;

import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.Limits;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.RecursiveShape;
import io.khlong.internal.wire.shape.Shape;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Reads and writes shapes as JSON documents. */
public final class Json {
    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    static final StreamReadConstraints LIMITS = StreamReadConstraints.builder()
            // Each level of a recursive shape is an object and a collection.
            .maxNestingDepth(2 * RecursiveShape.MAX_DEPTH + 16)
            .maxNumberLength(64)
            .maxStringLength(Limits.MAX_TEXT_LENGTH)
            // Parsers share a table of the last few thousand names, so long ones would outlast their request.
            .maxNameLength(2_048)
            // Far above any real request, but low enough that a body of tiny items cannot fill the heap.
            .maxTokenCount(100_000)
            .build();

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(LIMITS)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();

    private static final MemberNames NAMES = new MemberNames(FACTORY);

    private Json() {}

    /** An empty body counts as an empty object. */
    public static <T> Bound<T> read(byte[] body, Shape<T> shape) {
        try (JsonParser parser =
                FACTORY.createParser(ObjectReadContext.empty(), body.length == 0 ? EMPTY_OBJECT : body)) {
            return new TextSource(parser, NAMES, body).readDocument(shape);
        } catch (StreamConstraintsException e) {
            throw new MalformedInputException(
                    "The request is past one of this server's limits on JSON. If it is a batch, send it in parts: "
                            + e.getOriginalMessage().replaceFirst(", from `.*`", ""));
        } catch (JacksonException e) {
            throw new MalformedInputException("The request is not valid JSON: " + e.getOriginalMessage());
        }
    }

    public static void write(OutputStream out, Consumer<JsonGenerator> document) {
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
            document.accept(json);
        }
    }

    public static <T> byte[] toBytes(Shape<T> shape, T value) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        write(text, json -> shape.write(new JsonSink(json), value));
        return text.toByteArray();
    }
}
