package io.khlong.internal.kinesis.console;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kinesis.queue.QueueLeases;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kinesis.stream.StreamQueueDefinition;
import io.khlong.internal.kinesis.stream.StreamStatus;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceParts;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The queues of streams. Each is named by its stream's name, a slash and its own. */
final class StreamQueueParts implements ResourceParts<StreamStatus> {
    record Detail(ResourceSummary node, StreamQueueDefinition.Settings settings) {}

    @Override
    public String name() {
        return "streamqueue";
    }

    @Override
    public CompletableFuture<List<Part>> of(
            StatusCollector statuses, List<StatusCollector.Entry<StreamStatus>> streams) {
        List<Address> withQueues = streams.stream()
                .filter(stream -> stream.status().queues() != null
                        && !stream.status().queues().isEmpty())
                .map(StatusCollector.Entry::address)
                .toList();
        return statuses.take(withQueues, new StreamQueueCommands.GetReports())
                .thenApply(found -> found.stream()
                        .flatMap(stream -> stream.status().stream().map(queue -> partOf(stream.address(), queue)))
                        .toList());
    }

    @Override
    public CompletableFuture<Detail> view(Engine engine, AdminRequest request) {
        String[] names = request.required("name").split("/", 2);
        if (names.length != 2 || !Alphabet.IDENTIFIER.with(".").spells(names[0], 128)) {
            throw AdminReplies.BAD_REQUEST.because("The parameter name must be a stream's, a slash and a queue's.");
        }
        Address stream = Streams.address(request.account(), request.region(), names[0]);
        return new StreamViews(new ViewRequest(engine, request, stream, requireNonNull(Arn.parse(Streams.arn(stream)))))
                .queues()
                .thenApply(rows -> rows.queues().stream()
                        .map(StreamViews.QueueRow::report)
                        .filter(queue -> queue.name().equals(names[1]))
                        .findFirst()
                        .map(queue -> new Detail(partOf(stream, queue).node(), queue.settings()))
                        .orElseThrow(() -> AdminReplies.NOT_FOUND.because(
                                "The queue " + Excerpt.of(names[1]) + " does not exist on " + names[0] + ".")));
    }

    private Part partOf(Address stream, StreamQueueCommands.Report queue) {
        QueueDelivery.Totals totals = queue.totals();
        QueueLeases.Totals records = totals.records();
        long deadLetters = totals.deadLetters().visible() + totals.deadLetters().inFlight();
        Map<String, Long> numbers = Map.of(
                "visible", records.visible(),
                "inFlight", records.inFlight(),
                "deadLetters", deadLetters,
                "received", records.received(),
                "acknowledged", records.acknowledged(),
                "expired", totals.expired());
        String arn = StreamQueueArn.of(stream, queue.id()).toString();
        return new Part(
                new ResourceSummary(arn, name(), stream.name() + "/" + queue.name(), numbers, null, null),
                records.visible() + records.inFlight() + deadLetters,
                new ResourceLink(Streams.arn(stream), arn, ResourceLink.Type.SUBSCRIPTION, "", records.received()));
    }
}
