package io.khlong.internal.sqs.admin;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.sqs.message.MessageRules;
import io.khlong.internal.sqs.message.SqsError;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the objects of a dump one at a time. They may be on a line each, spread over several, or in an array, and the
 * text may be in any Unicode encoding.
 */
public final class DumpReader implements AutoCloseable {
    private static final JsonFactory JSON = JsonFactory.builder()
            // The names are users' own, and a table of them would outlast the request.
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(2 * MessageRules.MAX_BYTES)
                    .maxNameLength(2_048)
                    .maxNumberLength(64)
                    .build())
            .build();

    /** Far more than a message with ten attributes has, and few enough that no object can fill the heap. */
    private static final int MAX_MEMBERS = 200;

    private static final int MAX_CHARACTERS = 4 * MessageRules.MAX_BYTES;

    private final JsonParser parser;
    private int line = 1;
    private int members;
    private int characters;

    /** Like {@link #next}, it throws a {@link Rejection} that names the fault. */
    public DumpReader(InputStream in) {
        try {
            parser = JSON.createParser(ObjectReadContext.empty(), in);
        } catch (JacksonException e) {
            throw invalid("It cannot be read as JSON: " + e.getOriginalMessage());
        }
    }

    /** Where the latest object starts, or the fault is. */
    public int line() {
        return line;
    }

    /** Null at the end. */
    public @Nullable ObjectNode next() {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw invalid("Each message must be an object, such as {\"body\": \"text\"}.");
            }
            members = 0;
            characters = 0;
            return object();
        } catch (JacksonException e) {
            line = parser.currentLocation().getLineNr();
            // Jackson's advice on its own settings is of no use to the reader.
            throw invalid("It is not JSON: "
                    + e.getOriginalMessage().replaceFirst(": enable `.*| \\(not recognized as one.*", ""));
        }
    }

    private ObjectNode object() {
        ObjectNode object = JsonDocuments.newObject();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (++members > MAX_MEMBERS || characters > MAX_CHARACTERS) {
                throw invalid("The object is larger than any message.");
            }
            switch (parser.nextToken()) {
                case START_OBJECT -> object.set(name, object());
                case VALUE_STRING -> {
                    characters += parser.getStringLength();
                    object.put(name, parser.getString());
                }
                case VALUE_NULL -> object.putNull(name);
                default -> {
                    // No field that is loaded can have such a value, so only its presence matters.
                    parser.skipChildren();
                    object.put(name, 0);
                }
            }
        }
        return object;
    }

    private static Rejection invalid(String message) {
        return SqsError.INVALID_PARAMETER_VALUE.because(message);
    }

    @Override
    public void close() {
        parser.close();
    }
}
