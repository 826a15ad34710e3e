package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.object.ChecksumKind;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.shape.TextMembers;
import io.khlong.internal.wire.text.Excerpt;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checksums that a request gives for its body: Content-MD5, and one more in a header or a trailer. */
final class DeclaredChecksums {
    private static final String PREFIX = "x-amz-checksum-";
    private static final Map<ChecksumKind, String> HEADERS = new EnumMap<>(ChecksumKind.class);

    static {
        Stream.of(ChecksumKind.values()).forEach(kind -> HEADERS.put(kind, PREFIX + kind.lowerCase()));
    }

    private final RestCall call;
    private final @Nullable String md5;
    private @Nullable ChecksumKind kind;

    /** Null if it is in a trailer. */
    private byte @Nullable [] value;

    /** It reads only Content-MD5 unless the other headers are about the body too. */
    DeclaredChecksums(RestCall call, boolean othersToo) {
        this.call = call;
        this.md5 = call.header("Content-MD5");
        if (md5 != null && decode(ChecksumKind.MD5, md5) == null) {
            throw BucketError.INVALID_DIGEST.about("Content-MD5", md5);
        }
        if (othersToo) {
            readOthers();
        }
    }

    private void readOthers() {
        HEADERS.forEach((each, name) -> {
            if (call.header(name) != null) {
                choose(each);
            }
        });
        if (kind != null) {
            value = valueOf(kind, requireNonNull(call.header(PREFIX + kind.lowerCase())));
        }
        String trailer = call.header("x-amz-trailer");
        if (trailer != null) {
            ChecksumKind named =
                    ChecksumKind.named(trailer.strip().toLowerCase(Locale.ROOT).replace(PREFIX, ""));
            if (named == null) {
                throw BucketError.unsupported("the trailer " + Excerpt.of(trailer));
            }
            choose(named);
        }
    }

    private void choose(ChecksumKind chosen) {
        if (kind != null) {
            throw BucketError.INVALID_REQUEST.because(
                    "Expecting a single x-amz-checksum- header. Multiple checksum Types are not allowed.");
        }
        kind = chosen;
    }

    /** Null if the request gives none but Content-MD5. */
    @Nullable
    ChecksumKind kind() {
        return kind;
    }

    /** For the end of the body. */
    void verify(Function<ChecksumKind, byte[]> computed) {
        if (md5 != null && !Arrays.equals(decode(ChecksumKind.MD5, md5), computed.apply(ChecksumKind.MD5))) {
            throw BucketError.BAD_DIGEST.about(
                    "ExpectedDigest",
                    md5,
                    "CalculatedDigest",
                    Base64.getEncoder().encodeToString(computed.apply(ChecksumKind.MD5)));
        }
        if (kind == null) {
            return;
        }
        byte[] given = value != null
                ? value
                : valueOf(kind, requireNonNullElse(call.payload().trailer(PREFIX + kind.lowerCase()), ""));
        if (!Arrays.equals(given, computed.apply(kind))) {
            throw BucketError.BAD_DIGEST.because(
                    "The " + kind + " you specified did not match the calculated checksum.");
        }
    }

    /** The checksum members of a shape, as the API has them. */
    static <T> Map<ChecksumKind, String> in(StructureShape<T> shape, T structure) {
        Map<ChecksumKind, String> found = new HashMap<>(2);
        TextMembers.forEach(shape, structure, (member, text) -> {
            ChecksumKind named = member.name().startsWith("Checksum")
                    ? ChecksumKind.named(member.name().substring(8))
                    : null;
            if (named != null) {
                found.put(named, (String) text);
            }
        });
        return found;
    }

    /** From an x-amz-checksum-algorithm header. */
    static @Nullable ChecksumKind algorithm(@Nullable String name) {
        ChecksumKind named = name == null ? null : ChecksumKind.named(name);
        if (name != null && named == null) {
            throw name.startsWith("XXHASH")
                    ? BucketError.unsupported("the checksum algorithm " + Excerpt.of(name))
                    : BucketError.INVALID_REQUEST.because(
                            "Checksum algorithm provided is unsupported. Please try again with"
                                    + " any of the valid types: [CRC32, CRC32C, CRC64NVME, SHA1, SHA256]");
        }
        return named;
    }

    private static byte[] valueOf(ChecksumKind of, String text) {
        byte[] decoded = decode(of, text);
        if (decoded == null) {
            throw BucketError.INVALID_REQUEST.because("Value for " + HEADERS.get(of) + " header is invalid.");
        }
        return decoded;
    }

    private static byte @Nullable [] decode(ChecksumKind of, String text) {
        try {
            byte[] decoded = Base64.getDecoder().decode(text);
            return decoded.length == of.bytes && text.length() % 4 == 0 ? decoded : null;
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }
}
