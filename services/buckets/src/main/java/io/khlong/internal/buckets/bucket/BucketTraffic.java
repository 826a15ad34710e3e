package io.khlong.internal.buckets.bucket;

import org.jspecify.annotations.Nullable;

/** What a bucket has done since it was loaded. */
final class BucketTraffic {
    long objectsWritten;
    long objectsDeleted;
    long objectsExpired;
    long uploadsExpired;
    long bytesUploaded;
    long notificationsDelivered;
    long notificationsRefused;
    long notificationsExpired;

    /** Why the latest notification was refused, unless one has been delivered since. */
    @Nullable
    String lastRefusal;
}
