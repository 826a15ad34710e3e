package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.KeyText;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.settings.ExpiryRule;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.rest.RestXmlOutput;
import io.khlong.internal.wire.shape.TextMembers;
import io.khlong.internal.wire.text.Alphabet;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Between an object's {@link ObjectMetadata} and the headers of the calls that write and read it. */
final class ObjectHeaders {
    private static final Set<String> ABOUT_CONTENT = Set.of(
            "CacheControl",
            "ContentDisposition",
            ObjectMetadata.CONTENT_ENCODING,
            "ContentLanguage",
            ObjectMetadata.CONTENT_TYPE,
            "Expires");
    private static final int MAX_USER_BYTES = 2 << 10;
    private static final int MAX_HEADER_BYTES = 8 << 10;
    private static final Alphabet HEADER_NAME = Alphabet.IDENTIFIER.with("!#$%&'*+.^`|~");

    private ObjectHeaders() {}

    /** For a put, a copy, or the start of a multipart upload. */
    static <I> ObjectMetadata read(Operation<I, ?> operation, I input, @Nullable Map<String, String> user) {
        Map<String, String> texts = TextMembers.all(operation.input(), input);
        Map<String, String> headers =
                new TreeMap<>(encryptionOf(texts.get(ObjectMetadata.ENCRYPTION), texts.get(ObjectMetadata.KMS_KEY)));
        texts.forEach((name, text) -> {
            if (ABOUT_CONTENT.contains(name)
                    || (name.equals(ObjectMetadata.STORAGE_CLASS) && !text.equals("STANDARD"))) {
                headers.put(name, checked(name, text));
            }
        });
        headers.computeIfPresent(ObjectMetadata.CONTENT_ENCODING, (name, encodings) -> withoutFraming(encodings));
        Map<String, String> own = requireNonNullElse(user, Map.of());
        own.forEach((name, value) -> {
            if (!HEADER_NAME.spells(name)) {
                throw BucketError.invalidArgument("The name of a metadata header is not valid.", "x-amz-meta-", name);
            }
            var unused = checked("x-amz-meta-" + name, value);
        });
        requireAtMost(own, MAX_USER_BYTES);
        requireAtMost(headers, MAX_HEADER_BYTES);
        return new ObjectMetadata(headers, own, TagSets.ofObject(texts.get("Tagging")));
    }

    /** What a copy has that keeps its source's metadata. How it is stored is the request's to say. */
    static ObjectMetadata copied(ObjectMetadata source, ObjectMetadata requested) {
        Map<String, String> headers = new TreeMap<>(requested.headers());
        ABOUT_CONTENT.forEach(
                name -> headers.compute(name, (same, own) -> source.headers().get(name)));
        return new ObjectMetadata(headers, source.user(), requested.tags());
    }

    static Map<String, String> encryptionOf(@Nullable String algorithm, @Nullable String kmsKey) {
        if (kmsKey == null || kmsKey.isEmpty()) {
            return algorithm == null ? Map.of() : Map.of(ObjectMetadata.ENCRYPTION, algorithm);
        }
        if (algorithm == null || !algorithm.startsWith("aws:kms") || !Alphabet.VISIBLE.spells(kmsKey, 2_048)) {
            throw BucketError.invalidArgument(
                    "A KMS key must be an id or an ARN, and the encryption must be aws:kms.",
                    "x-amz-server-side-encryption",
                    String.valueOf(algorithm));
        }
        return Map.of(ObjectMetadata.ENCRYPTION, algorithm, ObjectMetadata.KMS_KEY, kmsKey);
    }

    /** A value that came in a URL can hold a line break, which would end the header that it is sent back in. */
    static String checked(String name, String value) {
        if (value.chars().anyMatch(each -> (each < ' ' && each != '\t') || each == 0x7F)) {
            throw BucketError.invalidArgument("Header value cannot have control characters.", name, value);
        }
        return value;
    }

    private static @Nullable String withoutFraming(String encodings) {
        String others = Stream.of(encodings.split(",", -1))
                .filter(each -> !each.strip().equalsIgnoreCase("aws-chunked"))
                .collect(Collectors.joining(","))
                .strip();
        return others.isEmpty() ? null : others;
    }

    private static void requireAtMost(Map<String, String> headers, int limit) {
        int bytes = headers.entrySet().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().length())
                .sum();
        if (bytes > limit) {
            throw BucketError.METADATA_TOO_LARGE.about("Size", "" + bytes, "MaxSizeAllowed", "" + limit);
        }
    }

    /** The x-amz-expiration header. */
    static @Nullable String expiration(ExpiryRule.@Nullable Due due) {
        return due == null
                ? null
                : "expiry-date=\"" + RestXmlOutput.headerOf(Instant.ofEpochMilli(due.at())) + "\", rule-id=\""
                        + ruleOf(due) + "\"";
    }

    static String ruleOf(ExpiryRule.Due due) {
        return Alphabet.VISIBLE.with(" ").spells(due.rule()) ? due.rule().strip() : KeyText.encode(due.rule());
    }
}
