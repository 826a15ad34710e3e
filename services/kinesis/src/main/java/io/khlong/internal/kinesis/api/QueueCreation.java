package io.khlong.internal.kinesis.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.account.QueueNameMachine;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kinesis.stream.StreamQueueDefinition;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Failures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Claims a queue's name, and then has its stream create it. Whoever finds the name claimed asks that claim's stream,
 * which either has the queue or makes sure that it never will. So of creations that race, exactly one wins.
 */
record QueueCreation(Engine engine, Address stream, StreamQueueCommands.Request request) {
    /** Another is needed only if the stream was reloaded meanwhile, or was asked about a claim. */
    private static final int MAX_ATTEMPTS = 20;

    CompletableFuture<StreamQueueDefinition> run() {
        return engine.submit(name(), new QueueNameMachine.GetHolder())
                .thenCompose(found -> found.isEmpty() ? attempt(null, 1) : takeFrom(found.get()));
    }

    private CompletableFuture<StreamQueueDefinition> takeFrom(QueueNameMachine.Holder holder) {
        Address holdersStream = Streams.address(stream.account(), stream.region(), holder.streamName());
        return engine.submit(holdersStream, new StreamQueueCommands.Verify(holder.queueId()))
                .thenCompose(exists -> exists ? inUse() : attempt(holder, 1));
    }

    private CompletableFuture<StreamQueueDefinition> attempt(QueueNameMachine.@Nullable Holder before, int attempt) {
        if (attempt > MAX_ATTEMPTS) {
            throw ErrorCode.SERVICE_UNAVAILABLE.because(
                    "Other creations of queues keep interrupting this one. Please retry.");
        }
        return engine.submit(stream, new StreamQueueCommands.Prepare(request)).thenCompose(ticket -> {
            QueueNameMachine.Holder claim = new QueueNameMachine.Holder(stream.name(), ticket.id());
            return engine.submit(name(), new QueueNameMachine.Replace(before, claim))
                    .thenCompose(claimed -> claimed ? create(ticket, claim) : inUse())
                    .thenCompose(created ->
                            created.isPresent() ? completedFuture(created.get()) : attempt(claim, attempt + 1));
        });
    }

    private CompletableFuture<Optional<StreamQueueDefinition>> create(
            StreamQueueCommands.Ticket ticket, QueueNameMachine.Holder claim) {
        // After any failure but a refusal the queue may exist, so the claim must stay.
        return engine.submit(stream, new StreamQueueCommands.Create(request, ticket))
                .exceptionallyCompose(failure -> Failures.causeOf(failure) instanceof Rejection
                        ? release(engine, name(), claim)
                                .thenCompose(released -> CompletableFuture.failedFuture(failure))
                        : CompletableFuture.failedFuture(failure));
    }

    /** It never fails: a claim that stays behind does not keep the name from being used. */
    static CompletableFuture<Boolean> release(Engine engine, Address name, QueueNameMachine.Holder claim) {
        return engine.submit(name, new QueueNameMachine.Replace(claim, null)).exceptionally(failure -> false);
    }

    private Address name() {
        return QueueNameMachine.address(stream, request.name());
    }

    private <T> CompletableFuture<T> inUse() {
        return CompletableFuture.failedFuture(StreamQueueCommands.nameInUse(stream, request.name()));
    }
}
