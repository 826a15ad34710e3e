package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Things that live inside the resources of a kind, and have pages of their own, such as a stream's queues. */
public interface ResourceParts<S> {
    /** One of them, and the way by which its resource feeds it. */
    record Part(ResourceSummary node, long backlog, ResourceLink link) {}

    /** As {@link ResourceKind#name}. */
    String name();

    CompletableFuture<List<Part>> of(StatusCollector statuses, List<StatusCollector.Entry<S>> resources);

    /** The summary of the one that the request names. */
    CompletableFuture<? extends Record> view(Engine engine, AdminRequest request);
}
