package io.khlong.internal.wire.shape;

import io.khlong.internal.wire.text.Excerpt;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.function.Function;

/** A source in which every value is a text. */
public abstract class TextualSource implements ShapeSource {
    @Override
    public long readLong() {
        return parse(Long::parseLong, "a whole number");
    }

    @Override
    public double readDouble() {
        return parse(Double::parseDouble, "a number");
    }

    @Override
    public boolean readBoolean() {
        String text = readString();
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw unexpected("true or false");
        }
        return Boolean.parseBoolean(text);
    }

    @Override
    public byte[] readBlob() {
        return parse(Base64.getDecoder()::decode, "base64");
    }

    @Override
    public Instant readTimestamp() {
        return parse(Instant::parse, "an ISO 8601 time");
    }

    private <T> T parse(Function<String, T> parser, String expected) {
        try {
            return parser.apply(readString());
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw unexpected(expected);
        }
    }

    private MalformedInputException unexpected(String expected) {
        return new MalformedInputException("expected " + expected + ", but found '" + Excerpt.of(readString()) + "'");
    }
}
