package io.khlong.internal.sqs.console;

import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.queue.ListGroups;
import java.util.concurrent.CompletableFuture;

/** What the page asks about a queue. */
record QueueViews(ViewRequest view) {
    record Detail(long now, ResourceSummary node, long lastReceiveAt) {}

    CompletableFuture<Detail> detail() {
        return view.status("sqs:GetQueueAttributes", QueueKind.INSTANCE.status(false))
                .thenApply(status -> new Detail(
                        view.engine().now(),
                        ResourceSummary.of(QueueKind.INSTANCE, view.address(), status),
                        status.traffic().lastReceiveAt()));
    }

    CompletableFuture<ListGroups.Groups> groups() {
        return view.ask("sqs:ReceiveMessage", new ListGroups());
    }
}
