package io.khlong.internal.buckets.api;

import io.khlong.internal.buckets.object.StoredObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a read or a copy asks of its object. */
record ReadConditions(
        @Nullable String ifMatch,
        @Nullable Instant ifUnmodifiedSince,
        @Nullable String ifNoneMatch,
        @Nullable Instant ifModifiedSince) {
    /** The header of the condition that the object has changed against, or null. A tag overrides a time. */
    @Nullable
    String unmet(StoredObject object) {
        if (ifMatch != null) {
            return object.matches(ifMatch) ? null : "If-Match";
        }
        return ifUnmodifiedSince != null && isModified(object, ifUnmodifiedSince) ? "If-Unmodified-Since" : null;
    }

    /** The same for the conditions that the object has not changed against. A time in the future counts as none. */
    @Nullable
    String unchanged(StoredObject object, long now) {
        if (ifNoneMatch != null) {
            return object.matches(ifNoneMatch) ? "If-None-Match" : null;
        }
        return ifModifiedSince != null && ifModifiedSince.toEpochMilli() <= now && !isModified(object, ifModifiedSince)
                ? "If-Modified-Since"
                : null;
    }

    private static boolean isModified(StoredObject object, Instant since) {
        return object.modifiedAt() > since.toEpochMilli();
    }
}
