package io.khlong.internal.firehose.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.firehose.settings.Bucket;
import io.khlong.internal.firehose.settings.Destination;
import io.khlong.internal.firehose.settings.DestinationDocument;
import io.khlong.internal.firehose.stream.DeliveryHistory;
import io.khlong.internal.firehose.stream.DeliveryStatus;
import io.khlong.internal.firehose.stream.DeliveryStreams;
import io.khlong.internal.firehose.stream.DeliveryTraffic;
import io.khlong.internal.firehose.stream.Source;
import io.khlong.internal.kit.Arn;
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
            case "history" -> views.history();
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
        Destination destination = DestinationDocument.of(status.plan()).meaning();
        DeliveryTraffic.Totals traffic = status.traffic();
        String bucket = endOf(destination.s3(), address, status);
        String end = destination
                .target()
                .match(
                        s3 -> bucket,
                        http -> "http:" + http.host(),
                        splunk -> "splunk:" + splunk.host(),
                        search -> "search:" + search.index(),
                        redshift -> "redshift:" + redshift.host());
        ResourceLink.Type type = status.failing() ? ResourceLink.Type.FAILING : ResourceLink.Type.DESTINATION;
        links.add(new ResourceLink(arn(address), end, type, "", traffic.deliveredRecords()));
        if (!end.equals(bucket)) {
            links.add(new ResourceLink(
                    arn(address), bucket, ResourceLink.Type.DESTINATION, "errors", traffic.errorRecords()));
        }
        String backup = destination.backup() == null ? bucket : endOf(destination.backup(), address, status);
        if (!backup.equals(bucket)) {
            links.add(new ResourceLink(
                    arn(address), backup, ResourceLink.Type.DESTINATION, "backup", traffic.backedUpRecords()));
        }
        return links;
    }

    private static String endOf(Bucket bucket, Address address, DeliveryStatus status) {
        return status.outsideBuckets()
                ? "s3:" + bucket.name()
                : new Arn("s3", address.region(), "", bucket.name()).toString();
    }

    @Override
    public @Nullable String trouble(DeliveryStatus status) {
        List<String> troubles = new ArrayList<>();
        if (status.sourceGone() && status.source() instanceof Source.Kinesis kinesis) {
            troubles.add("Its source, " + kinesis.streamArn() + ", has been deleted, so nothing arrives.");
        }
        if (status.denial() != null) {
            troubles.add("Its source refuses to be read. " + status.denial());
        }
        if (status.failing()) {
            troubles.add("Delivery is failing, and being retried.");
        }
        DeliveryHistory.Errors errors = status.errors();
        if (errors != null && errors.sinceDelivery() > 0) {
            // The cause's message is left out, since it can quote a record.
            troubles.add((errors.sinceDelivery() == 1 ? "1 record has" : errors.sinceDelivery() + " records have")
                    + " gone to the error output, most recently for "
                    + errors.lastCause().code() + ".");
        }
        return troubles.isEmpty() ? null : String.join(" ", troubles);
    }
}
