package io.khlong.internal.buckets.console;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.bucket.BucketMachine;
import io.khlong.internal.buckets.bucket.BucketStatus;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.bucket.RefusedEvent;
import io.khlong.internal.buckets.object.BucketLayout;
import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.buckets.object.StoredObject;
import io.khlong.internal.buckets.transfer.KeyListing;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.wire.http.Response;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the console and the admin routes show of one bucket. */
public record BucketViews(Engine engine, AdminRequest request, String name) {
    private static final int PAGE_ROWS = 100;
    private static final long PAGE_BYTES = 1 << 20;

    record Detail(ResourceSummary node, String owner, String region, long createdAt) {}

    record Listed(
            String key,
            long size,
            long modifiedAt,
            @Nullable String contentType) {}

    record ObjectPage(
            List<String> folders,
            List<Listed> objects,
            @Nullable String next) {}

    record UndeliveredPage(
            List<RefusedEvent> notifications, @Nullable String next) {}

    public static AdminRoute undeliveredRoute(Engine engine) {
        return new AdminRoute("GET", "/_khlong/s3/undelivered", AdminRoute.Access.ACCOUNT, request -> {
            request.refuseOtherParameters("bucket", "from");
            return new BucketViews(engine, request, request.required("bucket"))
                    .undelivered()
                    .thenApply(BucketViews::replyOf);
        });
    }

    private static Response replyOf(UndeliveredPage page) {
        return AdminReplies.json(200, json -> {
            json.writeArrayPropertyStart("notifications");
            for (RefusedEvent event : page.notifications()) {
                json.writeStartObject()
                        .writeStringProperty(
                                "refusedAt",
                                Instant.ofEpochMilli(event.refusedAt()).toString())
                        .writeStringProperty("destination", event.destination())
                        .writeStringProperty("reason", event.reason())
                        .writeStringProperty("message", event.message())
                        .writeEndObject();
            }
            json.writeEndArray().writeStringProperty("next", page.next());
        });
    }

    CompletableFuture<Detail> detail() {
        return ask(new BucketStatus.Get()).thenApply(found -> {
            BucketStatus status =
                    found.orElseThrow(() -> AdminReplies.NOT_FOUND.because("The bucket " + name + " does not exist."));
            BucketHome home = status.home();
            return new Detail(
                    ResourceSummary.of(BucketKind.INSTANCE, Buckets.address(name), status),
                    home.owner(),
                    home.region(),
                    home.createdAt());
        });
    }

    CompletableFuture<ObjectPage> objects() {
        String prefix = requireNonNullElse(request.parameter("prefix"), "");
        String from = request.parameter("from");
        Stream.of(prefix, from).filter(key -> key != null && !key.isEmpty()).forEach(StoredObject::checkKey);
        return read((layout, store) -> {
            KeyListing.Query query = new KeyListing.Query(layout.objects(), prefix, "/", PAGE_ROWS);
            KeyListing<Listed> page = KeyListing.read(store, query, query.after(from), (key, row) -> {
                StoredObject object = StoredObject.decode(row);
                return new Listed(
                        key,
                        object.size(),
                        object.modifiedAt(),
                        object.metadata().headers().get(ObjectMetadata.CONTENT_TYPE));
            });
            return new ObjectPage(page.commonPrefixes(), page.items(), page.truncated() ? page.last() : null);
        });
    }

    /** Oldest first. */
    CompletableFuture<UndeliveredPage> undelivered() {
        String from = requireNonNullElse(request.parameter("from"), "0-0");
        if (!from.matches("\\d{1,18}-\\d{1,18}")) {
            throw AdminReplies.BAD_REQUEST.because("The parameter from must be the next of an earlier page.");
        }
        String[] position = from.split("-", 2);
        return read((layout, store) -> {
            Key space = layout.undelivered();
            Key start = space.number(Long.parseLong(position[0])).number(Long.parseLong(position[1]));
            Scan page = store.scan(start, space.prefixEnd(), PAGE_ROWS, PAGE_BYTES);
            Key.Parts last = page.resumeAt() == null ? null : page.resumeAt().partsAfter(space);
            return new UndeliveredPage(
                    page.rows().stream()
                            .map(row -> RefusedEvent.decode(row.value()))
                            .toList(),
                    last == null ? null : last.number() + "-" + (last.number() + 1));
        });
    }

    private <R> CompletableFuture<R> read(BiFunction<BucketLayout, StoreReader, R> reader) {
        return ask(new BucketCommands.Locate())
                .thenCompose(place -> engine.read(store -> reader.apply(place.layout(), store)));
    }

    /** A bucket's ARN names no account, so the caller's is given, and the bucket decides. */
    private <R> CompletableFuture<R> ask(Command<BucketMachine, R> command) {
        Address bucket = Buckets.checkedAddress(name);
        return request.require("s3:ListBucket", new Arn("s3", request.region(), request.account(), name))
                .thenCompose(allowed -> engine.submit(bucket, command));
    }
}
