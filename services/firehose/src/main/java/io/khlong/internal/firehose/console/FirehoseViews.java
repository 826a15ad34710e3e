package io.khlong.internal.firehose.console;

import io.khlong.internal.firehose.stream.BufferInspection;
import io.khlong.internal.firehose.stream.BufferStatus;
import io.khlong.internal.firehose.stream.DeliveryHistory;
import io.khlong.internal.firehose.stream.DeliveryTraffic;
import io.khlong.internal.firehose.stream.Source;
import io.khlong.internal.plugin.console.Payload;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the page asks about a delivery stream. */
record FirehoseViews(ViewRequest view) {
    private static final int PAGE_RECORDS = 25;
    private static final String DESCRIBE = "firehose:DescribeDeliveryStream";

    /** No action reads a delivery stream, but whoever may change its destination could have had the records anyway. */
    static final String SEE_RECORDS = "firehose:UpdateDestination";

    /** {@code source} is the ARN of the stream that it reads, and {@code errorRecords} counts from its creation. */
    record Detail(long now, ResourceSummary node, @Nullable String source, long errorRecords) {}

    /** The id is text, since it is too long for a page's numbers. */
    record Buffer(String id, BufferStatus status) {}

    record Buffers(List<Buffer> buffers, int total, List<DeliveryTraffic.Setback> failures) {}

    record Entry(long arrivedAt, Payload body) {}

    record Entries(List<Entry> records) {}

    CompletableFuture<Detail> detail() {
        return view.status(DESCRIBE, FirehoseKind.INSTANCE.status(false))
                .thenApply(status -> new Detail(
                        view.engine().now(),
                        ResourceSummary.of(FirehoseKind.INSTANCE, view.address(), status),
                        status.source() instanceof Source.Kinesis kinesis ? kinesis.streamArn() : null,
                        status.errors() == null ? 0 : status.errors().records()));
    }

    /** A cause can quote a record. */
    CompletableFuture<DeliveryHistory.Latest> history() {
        return view.ask(SEE_RECORDS, new DeliveryHistory.Get());
    }

    CompletableFuture<Buffers> buffers() {
        return view.ask(DESCRIBE, new BufferInspection.ListBuffers())
                .thenApply(found -> new Buffers(
                        found.buffers().stream()
                                .map(each -> new Buffer(Long.toString(each.id()), each))
                                .toList(),
                        found.total(),
                        found.failures()));
    }

    CompletableFuture<Entries> records() {
        return view.ask(SEE_RECORDS, new BufferInspection.Peek(view.number("buffer", 0), PAGE_RECORDS))
                .thenApply(found -> new Entries(found.stream()
                        .map(each -> new Entry(each.arrivedAt(), Payload.of(each.data())))
                        .toList()));
    }
}
