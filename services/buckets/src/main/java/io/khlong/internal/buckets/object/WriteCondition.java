package io.khlong.internal.buckets.object;

import io.khlong.internal.engine.machine.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * What a write asks of the object that it replaces.
 *
 * @param ifMatch its entity tag
 * @param ifAbsent that there be none
 */
public record WriteCondition(@Nullable String ifMatch, boolean ifAbsent) {
    public static final WriteCondition NONE = new WriteCondition(null, false);

    public static WriteCondition of(@Nullable String ifMatch, @Nullable String ifNoneMatch) {
        if (ifMatch != null && ifNoneMatch != null) {
            throw notImplemented(
                    "If-Match,If-None-Match", "Multiple conditional request headers present in the request");
        }
        if (ifNoneMatch != null && !ifNoneMatch.equals("*")) {
            throw notAccepted("If-None-Match");
        }
        if ("*".equals(ifMatch)) {
            throw notAccepted("If-Match");
        }
        return new WriteCondition(ifMatch, ifNoneMatch != null);
    }

    private static Rejection notAccepted(String header) {
        return notImplemented(header, "We don't accept the provided value of " + header + " header for this API");
    }

    private static Rejection notImplemented(String header, String reason) {
        return BucketError.NOT_IMPLEMENTED.about("Header", header, "additionalMessage", reason);
    }

    public boolean isNone() {
        return ifMatch == null && !ifAbsent;
    }

    public void check(String key, @Nullable StoredObject current) {
        if (ifMatch != null && current == null) {
            throw BucketError.NO_SUCH_KEY.about("Key", key);
        }
        if (current != null && (ifAbsent || (ifMatch != null && !current.matches(ifMatch)))) {
            throw BucketError.PRECONDITION_FAILED.about("Condition", header());
        }
    }

    /** The condition of a multipart upload must also have held ever since it began. */
    public void check(StoredUpload upload, @Nullable StoredObject current) {
        String key = upload.id().key();
        check(key, current);
        if (current == null
                ? ifAbsent && upload.keyExisted()
                : ifMatch != null && current.sequence() > upload.id().sequence()) {
            throw BucketError.CONDITIONAL_REQUEST_CONFLICT.about("Condition", header(), "Key", key);
        }
    }

    private String header() {
        return ifAbsent ? "If-None-Match" : "If-Match";
    }
}
