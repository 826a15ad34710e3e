package io.khlong.internal.kinesis.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.stream.StreamStatus;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceParts;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Kinesis data streams. */
public final class StreamKind implements ResourceKind<StreamStatus> {
    public static final StreamKind INSTANCE = new StreamKind();

    private static final List<Measure<StreamStatus>> MEASURES = List.of(
            Measure.gauge("openShards", "open_shards", "Open shards.", stream -> (long) stream.openShards()),
            Measure.gauge("bytes", "size_bytes", "Size of the records that it holds.", StreamStatus::bytes),
            Measure.counter(
                    "incomingRecords",
                    "incoming_records",
                    "Records put.",
                    stream -> stream.traffic().incomingRecords()),
            Measure.counter(
                    "incomingBytes",
                    "incoming_bytes",
                    "Bytes of the records put.",
                    stream -> stream.traffic().incomingBytes()),
            Measure.counter(
                    "outgoingRecords",
                    "outgoing_records",
                    "Records read by polling, fan-out, a queue or a Firehose.",
                    stream -> stream.traffic().outgoingRecords()),
            Measure.counter(
                    "outgoingBytes",
                    "outgoing_bytes",
                    "Bytes of the records read.",
                    stream -> stream.traffic().outgoingBytes()),
            Measure.counter(
                    "throttledRecords",
                    "write_provisioned_throughput_exceeded",
                    "Records refused by a shard's quota.",
                    stream -> stream.traffic().throttledRecords()),
            Measure.counter(
                    "throttledReads",
                    "read_provisioned_throughput_exceeded",
                    "GetRecords calls refused by a shard's quota.",
                    stream -> stream.traffic().throttledReads()),
            Measure.age(
                    "iteratorAge",
                    "get_records_iterator_age",
                    "How far the slowest recent GetRecords was behind.",
                    stream -> stream.traffic().iteratorAgeMillis()),
            Measure.age(
                    "fanOutAge",
                    "subscribe_to_shard_event_behind_latest",
                    "How far the slowest recent fan-out event was behind.",
                    stream -> stream.traffic().fanOutAgeMillis()));

    private StreamKind() {}

    @Override
    public String name() {
        return "stream";
    }

    @Override
    public String service() {
        return "kinesis";
    }

    @Override
    public String label() {
        return "stream";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Streams.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return Streams.arn(address);
    }

    @Override
    public NameIndex index(String account, String region) {
        return Streams.all(account, region);
    }

    @Override
    public StreamStatus.Get status(boolean withLinks) {
        return new StreamStatus.Get();
    }

    @Override
    public List<Measure<StreamStatus>> measures() {
        return MEASURES;
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        StreamViews views = new StreamViews(request);
        return switch (name) {
            case "" -> views.detail();

            case "queues" -> views.queues();
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }

    @Override
    public List<ResourceParts<StreamStatus>> parts() {
        return List.of(new StreamQueueParts());
    }

    @Override
    public @Nullable String numberPrefix(StreamStatus status) {
        return status.numberPrefix();
    }

    @Override
    public List<ResourceLink> links(Address address, StreamStatus status) {
        return status.consumers().stream()
                .map(name ->
                        new ResourceLink(arn(address), "consumer:" + name, ResourceLink.Type.SUBSCRIPTION, "", null))
                .toList();
    }

    /** The labels of a metric about something that belongs to a stream. */
    static Map<String, String> labelsOf(Address stream, String label, String name) {
        return Map.of(
                SeriesSource.ACCOUNT,
                stream.account(),
                "region",
                stream.region(),
                "stream",
                stream.name(),
                label,
                name);
    }
}
