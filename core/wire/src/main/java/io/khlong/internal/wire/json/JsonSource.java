package io.khlong.internal.wire.json;

import io.khlong.internal.wire.shape.Bound;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.Shape;
import io.khlong.internal.wire.shape.ShapeSource;
import io.khlong.internal.wire.shape.StructureShape;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.sym.PropertyNameMatcher;

/** Streams a request in AWS's JSON protocols. */
public class JsonSource implements ShapeSource {
    /** Millions of years off, yet near enough that arithmetic on its milliseconds cannot overflow. */
    private static final double MAX_EPOCH_SECONDS = 253_402_300_799_999.0;

    final JsonParser parser;

    private final MemberNames memberNames;

    JsonSource(JsonParser parser, MemberNames memberNames) {
        this.memberNames = memberNames;
        this.parser = parser;
    }

    final <T> Bound<T> readDocument(Shape<T> shape) {
        parser.nextToken();
        Bound<T> bound = Bound.read(this, shape);
        if (parser.nextToken() != null) {
            throw new MalformedInputException("The request has more after its JSON object");
        }
        return bound;
    }

    @Override
    public void enterStructure() {
        expect(JsonToken.START_OBJECT, "an object");
    }

    @Override
    public int nextMember(StructureShape<?> shape) {
        PropertyNameMatcher names = memberNames.of(shape);
        for (int index = parser.nextNameMatch(names);
                index >= 0 || index == PropertyNameMatcher.MATCH_UNKNOWN_NAME;
                index = parser.nextNameMatch(names)) {
            if (parser.nextToken() != JsonToken.VALUE_NULL && index >= 0) {
                return index;
            }
            parser.skipChildren();
        }
        return -1;
    }

    @Override
    public void enterList(String itemName) {
        expect(JsonToken.START_ARRAY, "a list");
    }

    @Override
    public boolean nextItem() {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    @Override
    public void enterMap(String keyName, String valueName) {
        enterStructure();
    }

    @Override
    public @Nullable String nextKey() {
        String key = parser.nextName();
        if (key != null) {
            parser.nextToken();
        }
        return key;
    }

    @Override
    public boolean isNull() {
        return parser.hasToken(JsonToken.VALUE_NULL);
    }

    @Override
    public String readString() {
        expect(JsonToken.VALUE_STRING, "a string");
        return decodeString();
    }

    String decodeString() {
        return parser.getString();
    }

    @Override
    public long readLong() {
        if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            return parser.getLongValue();
        }
        double value = readDouble();
        if (value != Math.rint(value) || Math.abs(value) > 0x1p53) {
            throw new MalformedInputException("expected a whole number, but found " + parser.getString());
        }
        return (long) value;
    }

    @Override
    public double readDouble() {
        if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            expect(JsonToken.VALUE_NUMBER_FLOAT, "a number");
        }
        return parser.getDoubleValue();
    }

    @Override
    public boolean readBoolean() {
        if (!parser.hasToken(JsonToken.VALUE_TRUE)) {
            expect(JsonToken.VALUE_FALSE, "true or false");
        }
        return parser.getBooleanValue();
    }

    @Override
    public byte[] readBlob() {
        expect(JsonToken.VALUE_STRING, "a base64 string");
        return decodeBlob();
    }

    byte[] decodeBlob() {
        return parser.getBinaryValue();
    }

    @Override
    public Instant readTimestamp() {
        return instantAt(readDouble());
    }

    final Instant instantAt(double seconds) {
        if (Double.isNaN(seconds) || Math.abs(seconds) > MAX_EPOCH_SECONDS) {
            throw new MalformedInputException(parser.getString() + " is not a time in epoch seconds");
        }
        return Instant.ofEpochMilli(Math.round(seconds * 1000));
    }

    private void expect(JsonToken token, String description) {
        if (!parser.hasToken(token)) {
            throw new MalformedInputException("expected " + description);
        }
    }
}
