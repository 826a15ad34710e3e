package io.khlong.internal.firehose.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.settings.DestinationDocument;
import io.khlong.internal.firehose.stream.DeliveryStatus;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.firehose.stream.Source;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Firehose delivery streams. */
public final class FirehoseKind implements ResourceKind<DeliveryStatus> {
    public static final FirehoseKind INSTANCE = new FirehoseKind();

    private static final List<Measure<DeliveryStatus>> MEASURES = List.of(
            Measure.gauge(
                    "buffered",
                    "buffered_records",
                    "Records that wait to be delivered.",
                    DeliveryStatus::bufferedRecords),
            Measure.gauge("bytes", "size_bytes", "Size of the records that it holds.", DeliveryStatus::bufferedBytes),
            Measure.age(
                    "freshness",
                    "delivery_data_freshness",
                    "Age of the oldest record that waits.",
                    DeliveryStatus::freshnessMillis),
            Measure.counter(
                    "incomingRecords",
                    "incoming_records",
                    "Records taken from the source.",
                    stream -> stream.traffic().incomingRecords()),
            Measure.counter(
                    "incomingBytes",
                    "incoming_bytes",
                    "Bytes of the records taken.",
                    stream -> stream.traffic().incomingBytes()),
            Measure.counter(
                    "delivered",
                    "delivery_records",
                    "Records that the destination took.",
                    stream -> stream.traffic().deliveredRecords()),
            Measure.counter(
                    "backedUp",
                    "backup_to_s3_records",
                    "Records copied to the backup bucket.",
                    stream -> stream.traffic().backedUpRecords()),
            Measure.counter(
                    "errors",
                    "error_output_records",
                    "Records sent to the error output.",
                    stream -> stream.traffic().errorRecords()),
            Measure.counter(
                    "expired",
                    "source_expired_records",
                    "Records that outlasted the source stream's retention before they were read.",
                    stream -> stream.traffic().expiredRecords()),
            Measure.counter(
                    "failed",
                    "delivery_failures",
                    "Attempts that failed.",
                    stream -> stream.traffic().failedAttempts()));

    private FirehoseKind() {}

    @Override
    public String name() {
        return "firehose";
    }

    @Override
    public String service() {
        return "firehose";
    }

    @Override
    public String label() {
        return "delivery_stream";
    }

    @Override
    public Address address(String account, String region, String name) {
        return DeliveryStreams.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return DeliveryStreams.arn(address).toString();
    }

    @Override
    public NameIndex index(String account, String region) {
        return DeliveryStreams.all(account, region);
    }

    @Override
    public DeliveryStatus.Get status(boolean withLinks) {
        return new DeliveryStatus.Get();
    }

    @Override
    public List<Measure<DeliveryStatus>> measures() {
        return MEASURES;
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        FirehoseViews views = new FirehoseViews(request);
        return switch (name) {
            case "" -> views.detail();
            case "buffers" -> views.buffers();
            case "records" -> views.records();
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }

    @Override
    public List<ResourceLink> links(Address address, DeliveryStatus status) {
        List<ResourceLink> links = new ArrayList<>();
        if (status.source() instanceof Source.Kinesis kinesis) {
            links.add(new ResourceLink(
                    kinesis.streamArn(),
                    arn(address),
                    ResourceLink.Type.SOURCE,
                    "",
                    status.traffic().incomingRecords()));
        }
        String end = endOf(DestinationDocument.of(status.plan()).meaning());
        links.add(new ResourceLink(
                arn(address),
                end,
                ResourceLink.Type.DESTINATION,
                "",
                status.traffic().deliveredRecords()));
        return links;
    }

    @Override
    public @Nullable String trouble(DeliveryStatus status) {
        if (status.denial() != null) {
            return "Its source refuses to be read. " + status.denial();
        }
        return status.failing() ? "Delivery is failing, and being retried." : null;
    }

    private static String endOf(Destination destination) {
        return destination
                .target()
                .match(
                        s3 -> "s3:" + destination.s3().name(),
                        http -> "http:" + http.host(),
                        splunk -> "splunk:" + splunk.host(),
                        search -> "search:" + search.index(),
                        redshift -> "redshift:" + redshift.host());
    }
}
