package io.khlong.internal.buckets.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.buckets.model.Tag;
import io.khlong.internal.buckets.model.Tagging;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** S3's rules for the tags of buckets and objects. */
final class TagSets {
    private static final Pattern TEXT = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*");
    private static final int MAX_KEY_LENGTH = 128;
    private static final int MAX_VALUE_LENGTH = 256;
    private static final int MAX_ON_BUCKET = 50;
    private static final int MAX_ON_OBJECT = 10;

    private TagSets() {}

    /** A bucket's tags as they are stored, which is null if it has none. */
    static @Nullable String documentOf(List<Tag> tags) {
        var unused = checked(tags, MAX_ON_BUCKET, "System tags cannot be added/updated by requester");
        return tags.isEmpty() ? null : SettingDocuments.of(Tagging.SHAPE, new Tagging(tags));
    }

    static Map<String, String> ofObject(List<Tag> tags) {
        return checked(tags, MAX_ON_OBJECT, "Your TagKey cannot be prefixed with aws:");
    }

    /** From an x-amz-tagging header. */
    static Map<String, String> ofObject(@Nullable String header) {
        if (header == null) {
            return Map.of();
        }
        Map<String, Tag> tags = new LinkedHashMap<>();
        try {
            Parameters.forEachIn(header.getBytes(ISO_8859_1), (key, value) -> {
                if (key.isEmpty() && value.isEmpty()) {
                    return;
                }
                if (!TEXT.matcher(key + value).matches() || tags.put(key, new Tag(key, value)) != null) {
                    throw new MalformedInputException(key);
                }
            });
        } catch (MalformedInputException e) {
            throw BucketError.invalidArgument(
                    "The header 'x-amz-tagging' shall be encoded as UTF-8 then URLEncoded URL query parameters without tag name duplicates.",
                    "x-amz-tagging",
                    header);
        }
        return ofObject(List.copyOf(tags.values()));
    }

    static List<Tag> listOf(Map<String, String> tags) {
        return tags.entrySet().stream()
                .map(tag -> new Tag(tag.getKey(), tag.getValue()))
                .toList();
    }

    private static Map<String, String> checked(List<Tag> tags, int limit, String reserved) {
        if (tags.size() > limit) {
            throw BucketError.BAD_REQUEST.because(
                    (limit == MAX_ON_OBJECT ? "Object" : "Bucket") + " tags cannot be greater than " + limit);
        }
        Map<String, String> byKey = new LinkedHashMap<>();
        for (Tag tag : tags) {
            if (byKey.put(tag.key(), tag.value()) != null) {
                throw BucketError.INVALID_TAG.because(
                        "Cannot provide multiple Tags with the same key", "TagKey", tag.key());
            }
            if (tag.key().startsWith("aws:")) {
                throw BucketError.INVALID_TAG.because(reserved, "TagKey", tag.key());
            }
            if (tag.key().isEmpty() || !fits(tag.key(), MAX_KEY_LENGTH)) {
                throw BucketError.INVALID_TAG.about("TagKey", tag.key());
            }
            if (!fits(tag.value(), MAX_VALUE_LENGTH)) {
                throw BucketError.INVALID_TAG.because(
                        "The TagValue you have provided is invalid", "TagKey", tag.key(), "TagValue", tag.value());
            }
        }
        return byKey;
    }

    private static boolean fits(String text, int maxLength) {
        return text.length() <= maxLength && TEXT.matcher(text).matches();
    }
}
