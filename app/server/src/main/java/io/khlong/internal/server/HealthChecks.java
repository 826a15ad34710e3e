package io.khlong.internal.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.server.localstack.InitScripts;
import io.khlong.internal.wire.http.Response;
import java.util.List;

/** The routes that tell a server that is alive from one that is ready. */
final class HealthChecks {
    private HealthChecks() {}

    static List<AdminRoute> routes(Engine engine, InitScripts scripts) {
        AdminRoute.Handler ready = request -> completedFuture(
                !engine.isReady()
                        ? answer(503, "recovering")
                        : scripts.delays(request.exchange()) ? answer(503, "starting") : answer(200, "ready"));
        // It does not depend on the store, which restarting a node would not mend.
        AdminRoute.Handler alive = request -> completedFuture(answer(200, "alive"));
        return List.of(
                new AdminRoute(AdminRoute.ANY_METHOD, "/_khlong/health", Access.PUBLIC, ready),
                new AdminRoute(AdminRoute.ANY_METHOD, "/_khlong/health/live", Access.PUBLIC, alive),
                // Where ElasticMQ has it.
                new AdminRoute("GET", "/health", Access.PUBLIC, ready));
    }

    private static Response answer(int code, String status) {
        return AdminReplies.json(code, json -> json.writeStringProperty("status", status));
    }
}
