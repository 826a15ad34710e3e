package io.khlong.internal.wire.aws;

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

    record Route<I, O>(Operation<I, O> operation, Handler<I, O> handler) {}

    private final Map<String, Route<?, ?>> byName = new HashMap<>();

    public <I, O> void add(Operation<I, O> operation, Handler<I, O> handler) {
        byName.put(operation.name(), new Route<>(operation, handler));
    }

    @Nullable
    Route<?, ?> find(String name) {
        return byName.get(name);
    }
}
