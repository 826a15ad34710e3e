package io.khlong.internal.buckets.console;

import io.khlong.internal.buckets.bucket.BucketStatus;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Buckets. */
public final class BucketKind implements ResourceKind<BucketStatus> {
    public static final BucketKind INSTANCE = new BucketKind();

    private static final List<Measure<BucketStatus>> MEASURES = List.of(
            Measure.gauge("objects", "objects", "Objects in the bucket.", BucketStatus::objects),
            Measure.gauge("bytes", "size_bytes", "Their size, without unfinished uploads.", BucketStatus::bytes),
            Measure.gauge(
                    "uploads", "multipart_uploads", "Multipart uploads that are unfinished.", BucketStatus::uploads),
            Measure.gauge(
                    "uploadBytes", "multipart_upload_bytes", "The size of their parts.", BucketStatus::uploadBytes),
            Measure.gauge(
                    "undelivered",
                    "notifications_undelivered",
                    "Refused notifications that are kept.",
                    BucketStatus::undelivered),
            counter(
                    "written",
                    "objects_written",
                    "Objects put, copied or completed.",
                    BucketStatus.Counters::objectsWritten),
            counter(
                    "deleted",
                    "objects_deleted",
                    "Objects that clients deleted.",
                    BucketStatus.Counters::objectsDeleted),
            counter(
                    "expired",
                    "objects_expired",
                    "Objects that a lifecycle rule deleted.",
                    BucketStatus.Counters::objectsExpired),
            counter(
                    "uploadsExpired",
                    "multipart_uploads_expired",
                    "Uploads that a lifecycle rule aborted.",
                    BucketStatus.Counters::uploadsExpired),
            counter(
                    "uploadedBytes",
                    "uploaded_bytes",
                    "Bytes of the objects and parts written.",
                    BucketStatus.Counters::bytesUploaded),
            counter(
                    "notified",
                    "notifications_delivered",
                    "Notifications that a queue or topic took.",
                    BucketStatus.Counters::notificationsDelivered),
            counter(
                    "refused",
                    "notifications_failed",
                    "Notifications that a queue or topic refused.",
                    BucketStatus.Counters::notificationsRefused),
            counter(
                    "refusedExpired",
                    "notifications_expired",
                    "Refused notifications that are no longer kept.",
                    BucketStatus.Counters::notificationsExpired));

    private BucketKind() {}

    private static Measure<BucketStatus> counter(
            String key, String metric, String help, Function<BucketStatus.Counters, Long> value) {
        return Measure.counter(key, metric, help, bucket -> value.apply(bucket.counters()));
    }

    @Override
    public String name() {
        return "bucket";
    }

    @Override
    public String service() {
        return "s3";
    }

    @Override
    public String label() {
        return "bucket";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Buckets.address(name);
    }

    @Override
    public Address homeOf(Address address, BucketStatus status) {
        return status.home().address();
    }

    @Override
    public Key homes() {
        return Buckets.HOMES;
    }

    @Override
    public String arn(Address address) {
        return Buckets.arn(address.region(), address.name());
    }

    @Override
    public NameIndex index(String account, String region) {
        return Buckets.in(account, region);
    }

    @Override
    public BucketStatus.Get status(boolean withLinks) {
        return new BucketStatus.Get();
    }

    @Override
    public List<Measure<BucketStatus>> measures() {
        return MEASURES;
    }

    @Override
    public @Nullable String trouble(BucketStatus status) {
        return status.trouble();
    }

    @Override
    public List<ResourceLink> links(Address address, BucketStatus status) {
        return status.destinations().stream()
                .map(destination ->
                        new ResourceLink(arn(address), destination, ResourceLink.Type.SUBSCRIPTION, "events", null))
                .toList();
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        BucketViews views = new BucketViews(
                request.engine(), request.request(), request.address().name());
        return switch (name) {
            case "" -> views.detail();
            case "objects" -> views.objects();
            case "undelivered" -> views.undelivered();
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }
}
