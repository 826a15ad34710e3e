package io.khlong.internal.kinesis.console;

import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import io.khlong.internal.kinesis.stream.ShardInspection;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.plugin.console.Payload;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.text.Excerpt;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the page asks about a data stream. */
record StreamViews(ViewRequest view) {
    private static final int PAGE_SHARDS = 100;
    private static final int PAGE_RECORDS = 25;

    record Detail(long now, ResourceSummary node, boolean onDemand) {}

    record Shard(
            int index,
            String id,
            List<Integer> parents,
            boolean open,
            String firstKey,
            String lastKey,
            long written,
            StreamTraffic.Totals numbers) {}

    record Shards(List<Shard> shards, @Nullable Integer next) {}

    record Entry(String sequenceNumber, @Nullable String partitionKey, long arrivedAt, Payload body) {}

    record Entries(List<Entry> records, @Nullable Long next) {}

    record QueueRow(String arn, StreamQueueCommands.Report report) {}

    record QueueRows(List<QueueRow> queues) {}

    CompletableFuture<QueueRows> queues() {
        String all = StreamQueueArn.RESOURCE_PREFIX + "*";
        return view.request()
                .require(
                        "kinesis:ListQueues",
                        new Arn("kinesis", view.arn().region(), view.arn().account(), all))
                .thenCompose(
                        allowed -> view.status("kinesis:DescribeStreamSummary", new StreamQueueCommands.GetReports()))
                .thenApply(reports -> new QueueRows(reports.stream()
                        .sorted(Comparator.comparing(StreamQueueCommands.Report::name))
                        .map(queue -> new QueueRow(
                                StreamQueueArn.of(view.address(), queue.id()).toString(), queue))
                        .toList()));
    }

    CompletableFuture<Detail> detail() {
        return view.status("kinesis:DescribeStreamSummary", StreamKind.INSTANCE.status(false))
                .thenApply(status -> new Detail(
                        view.engine().now(),
                        ResourceSummary.of(StreamKind.INSTANCE, view.address(), status),
                        status.onDemand()));
    }

    CompletableFuture<Shards> shards() {
        int from = (int) Math.min(Integer.MAX_VALUE, view.number("from", 0));
        return view.ask("kinesis:ListShards", new ShardInspection.ListLoads(from, PAGE_SHARDS))
                .thenApply(loads -> new Shards(
                        loads.shards().stream().map(StreamViews::shardOf).toList(), loads.next()));
    }

    CompletableFuture<Entries> records() {
        ShardInspection.Peek peek = new ShardInspection.Peek(
                Excerpt.of(view.request().required("shard")), view.number("from", Long.MAX_VALUE), PAGE_RECORDS);
        return view.ask("kinesis:GetRecords", peek)
                .thenApply(found -> new Entries(
                        found.records().stream()
                                .map(each -> new Entry(
                                        each.sequenceNumber(),
                                        each.partitionKey(),
                                        each.arrivedAt(),
                                        Payload.of(each.data())))
                                .toList(),
                        found.next()));
    }

    private static Shard shardOf(ShardInspection.Load load) {
        ShardInfo info = load.info();
        return new Shard(
                info.index(),
                info.id(),
                info.parents(),
                info.isOpen(),
                info.range().first().toString(),
                info.range().last().toString(),
                load.written(),
                load.traffic());
    }
}
