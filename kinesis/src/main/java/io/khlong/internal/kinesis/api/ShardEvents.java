package io.khlong.internal.kinesis.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.model.GetRecordsOutput;
import io.khlong.internal.kinesis.model.SubscribeToShardEvent;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.stream.FanOut;
import io.khlong.internal.wire.aws.EventSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Drives one subscription: it asks the stream for the next event whenever the connection wants one. */
final class ShardEvents implements EventSource {
    private static final String TYPE = "SubscribeToShardEvent";

    private final StreamClient streams;
    private final Address stream;
    private final FanOut.Ticket first;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile FanOut.@Nullable Ticket ticket;
    private volatile @Nullable Future<?> awaited;

    ShardEvents(StreamClient streams, Address stream, FanOut.Ticket first) {
        this.streams = streams;
        this.stream = stream;
        this.first = first;
        this.ticket = first;
    }

    @Override
    public CompletableFuture<Optional<Event<?>>> next() {
        FanOut.Ticket current = ticket;
        if (current == null) {
            return completedFuture(Optional.empty());
        }
        CompletableFuture<FanOut.Event> event = streams.submit(stream, new FanOut.NextEvent(current));
        awaited = event;
        // After the assignment, so that one of the two sees the other if they race.
        if (closed.get()) {
            event.cancel(false);
        }
        return event.thenApply(arrived -> {
            awaited = null;
            ticket = arrived.next();
            return Optional.of(view(arrived));
        });
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            Future<?> waiting = awaited;
            if (waiting != null) {
                waiting.cancel(false);
            }
            var unused = streams.submit(stream, new FanOut.Unsubscribe(first));
        }
    }

    private static Event<?> view(FanOut.Event event) {
        RecordPage page = event.page();
        if (page.endsShard()) {
            // AWS leaves out the continuation number here, though its model requires one. What remains is this shape.
            return new Event<>(
                    TYPE,
                    GetRecordsOutput.SHAPE,
                    new GetRecordsOutput(Views.records(page), null, page.millisBehind(), Views.children(page)));
        }
        return new Event<>(
                TYPE,
                SubscribeToShardEvent.SHAPE,
                new SubscribeToShardEvent(Views.records(page), event.continuationNumber(), page.millisBehind(), null));
    }
}
