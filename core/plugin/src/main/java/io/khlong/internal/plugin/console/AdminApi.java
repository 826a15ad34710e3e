package io.khlong.internal.plugin.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.http.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Makes the routes of the admin API, which scripts, the command line and the console share. */
public final class AdminApi {
    public static final String PREFIX = "/_khlong/api/v1/";

    /** Runs off the event loops. Its record is the reply. */
    public interface Answer {
        CompletableFuture<? extends Record> to(AdminRequest request);
    }

    /** Jackson's data binding is loaded with the first reply, off the event loops. */
    private static final class Mapping {
        static final JsonMapper MAPPER = new JsonMapper();
    }

    private final Executor background;
    private final SerialRequests reads;
    private final Rejection.@Nullable Reason missing;

    /** {@code missing} is how the service says that a resource does not exist, which is a 404 here. */
    public AdminApi(StatusCollector statuses, Rejection.@Nullable Reason missing) {
        this.background = statuses.background();
        this.reads = new SerialRequests(background);
        this.missing = missing;
    }

    /** Pages can be large, so they are made one at a time. */
    public AdminRoute get(String path, Answer answer) {
        return new AdminRoute(
                "GET",
                PREFIX + path,
                AdminRoute.Access.ACCOUNT,
                request -> reads.join(request, () -> reply(request, answer)));
    }

    /** A change can wait for another resource, and its reply is small, so it waits for no other request. */
    public AdminRoute post(String path, Answer answer) {
        return new AdminRoute("POST", PREFIX + path, AdminRoute.Access.ACCOUNT, request -> reply(request, answer));
    }

    private CompletableFuture<Response> reply(AdminRequest request, Answer answer) {
        return completedFuture(request)
                .thenComposeAsync(started -> answer.to(request).thenApplyAsync(AdminApi::json, background), background)
                .exceptionally(failure -> Failures.causeOf(failure) instanceof Rejection refusal
                                && refusal.reason().equals(missing)
                        ? AdminReplies.error(404, refusal.getMessage())
                        : AdminReplies.failure(failure));
    }

    /** Call it off the event loops. */
    public static Response json(Record reply) {
        return Response.of(200, "application/json", out -> Mapping.MAPPER.writeValue(out, reply))
                .header("Cache-Control", "no-store")
                .header("X-Content-Type-Options", "nosniff");
    }
}
