package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/** What went wrong, in the terms of the error output. */
public record Failure(String code, String message) {
    private static final int MAX_KEPT_CHARACTERS = 500;

    /** For keeping, since a function or a destination can give a reason of any length. */
    Failure shortened() {
        return message.codePointCount(0, message.length()) <= MAX_KEPT_CHARACTERS
                ? this
                : new Failure(code, message.substring(0, message.offsetByCodePoints(0, MAX_KEPT_CHARACTERS)) + "...");
    }

    static void encode(@Nullable Failure failure, Encoder out) {
        out.flag(failure != null);
        if (failure != null) {
            out.text(failure.code).text(failure.message);
        }
    }

    static @Nullable Failure decode(Decoder in) {
        return in.flag() ? new Failure(in.text(), in.text()) : null;
    }
}
