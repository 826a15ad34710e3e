package io.khlong.internal.kinesis.console;

import io.khlong.internal.kinesis.stream.Status;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the page asks about a data stream. */
record StreamViews(ViewRequest view) {
    record Detail(long now, ResourceSummary node, boolean onDemand, Status status) {}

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
                        status.onDemand(),
                        status.status()));
    }
}
