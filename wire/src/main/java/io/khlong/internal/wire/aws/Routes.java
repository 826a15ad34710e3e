package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.shape.NoOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A service's handlers, by operation name. */
public final class Routes {
    /** Runs on an event loop, so it never blocks. It may throw its errors, or fail the future with them. */
    public interface Handler<I, O> {
        CompletableFuture<O> handle(I input, AwsRequest request);
    }

    interface Responder<O> {
        void respond(Invocation invocation, AwsService service, AwsRequest request, O output);
    }

    record Route<I, O>(Operation<I, ?> operation, Handler<I, O> handler, Responder<O> responder) {}

    private final Map<String, Route<?, ?>> byName = new HashMap<>();

    public <I, O> void add(Operation<I, O> operation, Handler<I, O> handler) {
        Responder<O> whole = (invocation, service, request, output) -> invocation.succeed(operation, output);
        byName.put(operation.name(), new Route<>(operation, handler, whole));
    }

    /** For an operation whose output is an event stream. A failure before the source is ready is an ordinary error. */
    public <I> void addStreaming(Operation<I, ?> operation, Handler<I, EventSource> handler) {
        Responder<EventSource> streamed =
                (invocation, service, request, events) -> invocation.stream(operation, service, request, events);
        byName.put(operation.name(), new Route<>(operation, handler, streamed));
    }

    /** For an operation that AWS has and Khlong does not: whatever its input, the answer is this error. */
    public void addRefused(String operation, AwsException error) {
        add(
                new Operation<>(operation, NoOutput.SHAPE, NoOutput.SHAPE),
                (input, request) -> CompletableFuture.failedFuture(error));
    }

    @Nullable
    Route<?, ?> find(String name) {
        return byName.get(name);
    }
}
