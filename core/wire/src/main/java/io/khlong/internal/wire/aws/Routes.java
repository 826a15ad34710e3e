package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.shape.NoOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private final AwsService service;
    private final List<Interceptor> interceptors;

    Routes(AwsService service, List<Interceptor> interceptors) {
        this.service = service;
        this.interceptors = interceptors;
    }

    public <I, O> void add(Operation<I, O> operation, Handler<I, O> handler) {
        Responder<O> whole = (invocation, service, request, output) -> invocation.succeed(operation, output);
        byName.put(operation.name(), new Route<>(operation, intercepted(operation, handler), whole));
    }

    /** For an operation whose output is an event stream. A failure before the source is ready is an ordinary error. */
    public <I> void addStreaming(Operation<I, ?> operation, Handler<I, EventSource> handler) {
        Responder<EventSource> streamed =
                (invocation, service, request, events) -> invocation.stream(operation, service, request, events);
        byName.put(operation.name(), new Route<>(operation, intercepted(operation, handler), streamed));
    }

    /** For an operation that AWS has and Khlong does not: whatever its input, the answer is this error. */
    public void addRefused(String operation, AwsException error) {
        add(
                new Operation<>(operation, NoOutput.SHAPE, NoOutput.SHAPE),
                (input, request) -> CompletableFuture.failedFuture(error));
    }

    private <I, O> Handler<I, O> intercepted(Operation<I, ?> operation, Handler<I, O> handler) {
        Handler<I, O> chain = handler;
        for (int index = interceptors.size() - 1; index >= 0; index--) {
            Interceptor interceptor = interceptors.get(index);
            Handler<I, O> next = chain;
            chain = (input, request) -> interceptor.isActive()
                    ? interceptor.intercept(new AwsCall<>(service, operation, input, request, next))
                    : next.handle(input, request);
        }
        return chain;
    }

    @Nullable
    Route<?, ?> find(String name) {
        return byName.get(name);
    }

    Set<String> names() {
        return byName.keySet();
    }
}
