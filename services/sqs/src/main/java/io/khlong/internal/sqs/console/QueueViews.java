package io.khlong.internal.sqs.console;

import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.queue.ListGroups;
import io.khlong.internal.sqs.queue.Queues;
import java.util.concurrent.CompletableFuture;

/** What the page asks about a queue. */
record QueueViews(ViewRequest view) {
    /** It is a dead-letter queue if another queue's redrive policy names it. */
    record Detail(long now, ResourceSummary node, long lastReceiveAt, boolean deadLetterQueue) {}

    CompletableFuture<Detail> detail() {
        return view.status("sqs:GetQueueAttributes", QueueKind.INSTANCE.status(false))
                .thenCompose(status -> view.engine()
                        .read(store -> Queues.deadLetterSources(view.address()).page(store, "", null, 1))
                        .thenApply(sources -> new Detail(
                                view.engine().now(),
                                ResourceSummary.of(QueueKind.INSTANCE, view.address(), status),
                                status.traffic().lastReceiveAt(),
                                !sources.items().isEmpty())));
    }

    CompletableFuture<ListGroups.Groups> groups() {
        return view.ask("sqs:ReceiveMessage", new ListGroups());
    }
}
