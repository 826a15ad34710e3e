package io.khlong.internal.buckets.bucket;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bucket, for the console and the metrics. The counters start when it is loaded.
 *
 * @param destinations the ARNs that it notifies
 */
public record BucketStatus(
        BucketHome home,
        long objects,
        long bytes,
        long uploads,
        long uploadBytes,
        long undelivered,
        Counters counters,
        List<String> destinations,
        @Nullable String trouble) {
    public record Counters(
            long objectsWritten,
            long objectsDeleted,
            long objectsExpired,
            long uploadsExpired,
            long bytesUploaded,
            long notificationsDelivered,
            long notificationsRefused,
            long notificationsExpired) {}

    public record Get() implements Command<BucketMachine, Optional<BucketStatus>> {
        @Override
        public Optional<BucketStatus> run(BucketMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny()).map(BucketStatus::of);
        }
    }

    private static BucketStatus of(StoredBucket bucket) {
        BucketTraffic traffic = bucket.traffic;
        return new BucketStatus(
                bucket.home,
                bucket.totals.objects,
                bucket.totals.bytes,
                bucket.totals.uploads,
                bucket.totals.uploadBytes,
                bucket.totals.undelivered,
                new Counters(
                        traffic.objectsWritten,
                        traffic.objectsDeleted,
                        traffic.objectsExpired,
                        traffic.uploadsExpired,
                        traffic.bytesUploaded,
                        traffic.notificationsDelivered,
                        traffic.notificationsRefused,
                        traffic.notificationsExpired),
                bucket.settings.events().stream()
                        .map(rule -> Notifier.arnOf(rule.destination()))
                        .distinct()
                        .toList(),
                traffic.lastRefusal);
    }
}
