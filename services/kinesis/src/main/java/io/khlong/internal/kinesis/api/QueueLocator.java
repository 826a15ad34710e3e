package io.khlong.internal.kinesis.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.StreamQueueListing;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.wire.aws.AwsRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Takes commands to the stream of a queue, which the queue's ARN does not name. Any thread may use it. */
public final class QueueLocator {
    private static final int MAX_REMEMBERED = 10_000;

    /** Neither changes while the queue exists, and its id is never used again, so a remembered one is never wrong. */
    private record Location(Address stream, String queueName) {}

    private final Engine engine;
    private final Map<StreamQueueArn, Location> remembered = new ConcurrentHashMap<>();

    public QueueLocator(Engine engine) {
        this.engine = engine;
    }

    CompletableFuture<Address> streamOf(StreamQueueArn queue) {
        Location known = remembered.get(queue);
        if (known != null) {
            return completedFuture(known.stream);
        }
        return engine.read(store -> Optional.ofNullable(store.get(queue.rowKey())))
                .thenApply(row -> {
                    StreamQueueListing listing = StreamQueueListing.decode(row.orElseThrow(queue::notFound));
                    Address stream = Streams.address(queue.account(), queue.region(), listing.streamName());
                    remember(stream, listing.id(), listing.name());
                    return stream;
                });
    }

    void remember(Address stream, String queueId, String queueName) {
        if (remembered.size() >= MAX_REMEMBERED) {
            remembered.clear();
        }
        remembered.put(StreamQueueArn.of(stream, queueId), new Location(stream, queueName));
    }

    /** Null if this node has not served the queue lately. */
    @Nullable
    String nameOf(StreamQueueArn queue) {
        Location known = remembered.get(queue);
        return known == null ? null : known.queueName;
    }

    /** Runs the call's own command, with the check of its caller. */
    <R> CompletableFuture<R> submit(StreamQueueArn queue, AwsRequest request, Command<StreamMachine, R> command) {
        return streamOf(queue).thenCompose(stream -> engine.submit(stream, Authorizer.guard(request, command)));
    }

    /** The same for a command that waits, and is withdrawn if the client leaves. */
    <R> CompletableFuture<R> await(StreamQueueArn queue, AwsRequest request, Command<StreamMachine, R> command) {
        return streamOf(queue)
                .thenCompose(
                        stream -> request.whileConnected(engine.submit(stream, Authorizer.guard(request, command))));
    }
}
