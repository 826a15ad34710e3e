package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.memory.Footprint;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kit.Tags;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tags and the resource policy of a stream, a consumer or a queue. */
public record Attachments(Tags tags, @Nullable String policy) {
    static final Attachments NONE = new Attachments(Tags.NONE, null);

    private static final Pattern TAG_TEXT = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Z}_./=+%@:-]*");

    Attachments retagged(Map<String, String> added, List<String> removed) {
        added.forEach((key, value) -> {
            if (!TAG_TEXT.matcher(key + value).matches()) {
                throw KinesisError.INVALID_ARGUMENT.because(
                        "Some tags contain invalid characters. Valid characters: Unicode letters, digits, white space, _ . / = + - % @ :.");
            }
        });
        return new Attachments(
                tags.without(removed).with(added, (fault, message) -> KinesisError.INVALID_ARGUMENT.because(message)),
                policy);
    }

    long footprint() {
        return tags.footprint() + Footprint.of(policy);
    }

    void encode(Encoder out) {
        tags.encode(out);
        out.optionalText(policy);
    }

    static Attachments decode(Decoder in) {
        return new Attachments(Tags.decode(in), in.optionalText());
    }
}
