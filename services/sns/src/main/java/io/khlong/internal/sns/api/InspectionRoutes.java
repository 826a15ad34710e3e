package io.khlong.internal.sns.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.plugin.console.SerialRequests;
import io.khlong.internal.sns.topic.SubscriptionCommands;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.wire.http.Response;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** LocalStack's routes under {@code /_aws/sns/}, by which tests see what SNS would have sent. */
public record InspectionRoutes(Engine engine, Executor background) {
    private static final String PREFIX = "/_aws/sns/";
    private static final String TOKENS = PREFIX + "subscription-tokens/";

    public List<AdminRoute> table() {
        SerialRequests listings = new SerialRequests(background);
        List<AdminRoute> table = new ArrayList<>();
        for (SentMessages.Kind kind : SentMessages.Kind.values()) {
            table.add(route(
                    "GET",
                    PREFIX + kind.path,
                    Access.ACCOUNT,
                    request -> listings.join(request, () -> new SentMessages(engine, kind, request).list(background))));
            table.add(route(
                    "DELETE",
                    PREFIX + kind.path,
                    Access.ACCOUNT,
                    request -> new SentMessages(engine, kind, request).dismiss()));
        }
        // A token stands for the subscriber's consent, so an account must not be able to fetch its own.
        table.add(route("GET", TOKENS + "*", Access.SERVER, this::token));
        return table;
    }

    private static AdminRoute route(String method, String path, Access access, AdminRoute.Handler handler) {
        return new AdminRoute(
                method,
                path,
                access,
                request -> completedFuture(request).thenCompose(handler::handle).exceptionally(OwnRoutes::failure));
    }

    private CompletableFuture<Response> token(AdminRequest request) {
        String arn = decoded(request.exchange().path().substring(TOKENS.length()));
        SnsParameters.SubscriptionArn subscription = SnsParameters.subscription(arn);
        return request.require(OwnRoutes.READING, Topics.arn(subscription.topic()))
                .thenCompose(allowed ->
                        engine.submit(subscription.topic(), new SubscriptionCommands.IssueToken(subscription.id())))
                .thenApply(token -> AdminReplies.json(
                        200,
                        json -> json.writeStringProperty("subscription_token", token)
                                .writeStringProperty("subscription_arn", arn)));
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw AdminReplies.BAD_REQUEST.because("The subscription's ARN is not percent-encoded correctly.");
        }
    }
}
