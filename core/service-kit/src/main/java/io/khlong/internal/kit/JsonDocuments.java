package io.khlong.internal.kit;

import java.io.StringWriter;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * For the JSON documents that travel inside attribute values, such as policies. It does without Jackson's mapper, whose
 * 400 classes would add half a second to the first call, and to a start that has resources to load.
 */
public final class JsonDocuments {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonFactory JSON = JsonFactory.builder()
            // Deep and large enough for any real document, while its tree fits a small heap and can be written again.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(200)
                    .maxTokenCount(1_000_000)
                    .build())
            .build();

    private JsonDocuments() {}

    /** Null unless the text is one JSON object, within the limits above. */
    public static @Nullable ObjectNode parseObject(String text) {
        try {
            return parseMembers(text, name -> true);
        } catch (StreamConstraintsException e) {
            return null;
        }
    }

    /**
     * The wanted members of a JSON object, or null if the text is not one.
     *
     * @throws StreamConstraintsException if it is beyond the limits, and so may be one
     */
    public static @Nullable ObjectNode parseMembers(String text, Predicate<String> wanted) {
        try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), text)) {
            ObjectNode object = in.nextToken() == JsonToken.START_OBJECT ? readObject(in, wanted) : null;
            return object != null && in.nextToken() == null ? object : null;
        } catch (StreamConstraintsException e) {
            throw e;
        } catch (JacksonException e) {
            return null;
        }
    }

    private static ObjectNode readObject(JsonParser in, Predicate<String> wanted) {
        ObjectNode object = NODES.objectNode();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
            in.nextToken();
            if (wanted.test(name)) {
                object.set(name, read(in));
            } else {
                in.skipChildren();
            }
        }
        return object;
    }

    private static JsonNode read(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> readObject(in, name -> true);
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(in));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(in.getString());
            case VALUE_NUMBER_INT ->
                switch (in.getNumberType()) {
                    case INT -> NODES.numberNode(in.getIntValue());
                    case LONG -> NODES.numberNode(in.getLongValue());
                    default -> NODES.numberNode(in.getBigIntegerValue());
                };
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(in.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(in.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    public static ObjectNode newObject() {
        return NODES.objectNode();
    }

    public static String write(JsonNode document) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            write(document, out);
        }
        return text.toString();
    }

    private static void write(JsonNode node, JsonGenerator out) {
        switch (node.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                node.forEachEntry((name, value) -> write(value, out.writeName(name)));
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                node.forEach(item -> write(item, out));
                out.writeEndArray();
            }
            case STRING -> out.writeString(node.stringValue());
            case NUMBER -> writeNumber(node, out);
            case BOOLEAN -> out.writeBoolean(node.booleanValue());
            case BINARY -> out.writeBinary(node.binaryValue());
            case NULL, MISSING -> out.writeNull();
            case POJO -> throw new IllegalArgumentException("A document holds only JSON values");
        }
    }

    private static void writeNumber(JsonNode number, JsonGenerator out) {
        switch (number.numberType()) {
            case INT, LONG -> out.writeNumber(number.longValue());
            case BIG_INTEGER -> out.writeNumber(number.bigIntegerValue());
            case FLOAT -> out.writeNumber(number.floatValue());
            case DOUBLE -> out.writeNumber(number.doubleValue());
            case BIG_DECIMAL -> out.writeNumber(number.decimalValue());
        }
    }
}
