package io.khlong.internal.sns.api;

import static io.khlong.internal.kit.admin.AdminReplies.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.driver.Carriers;
import io.khlong.internal.sns.driver.RsaSigner;
import io.khlong.internal.sns.driver.SigningKey;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.mobile.SmsAccount;
import io.khlong.internal.sns.mobile.SmsCommands;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.sns.topic.History;
import io.khlong.internal.sns.topic.SubscriptionCommands;
import io.khlong.internal.sns.topic.TopicCommands;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** SNS's routes outside the AWS API: the certificate, the outbox, undelivered messages and a topic's history. */
public record OwnRoutes(Engine engine, RsaSigner signer, Carriers carriers) {
    private static final String PREFIX = "/_khlong/sns/";

    /** These routes show messages, so they are for those who could subscribe to them. */
    static final String READING = "sns:Subscribe";

    public List<AdminRoute> table() {
        return List.of(
                new AdminRoute(
                        AdminRoute.ANY_METHOD, SigningKey.PATH_PREFIX + "*", Access.PUBLIC, this::namedCertificate),
                new AdminRoute(
                        "GET",
                        PREFIX + "certificate.pem",
                        Access.PUBLIC,
                        request -> signer.key().thenApply(OwnRoutes::certificate)),
                forAccount("GET", "outbox", needing(READING, OwnRoutes::everyTopic, this::listOutbox)),
                forAccount("DELETE", "outbox", needing(READING, OwnRoutes::everyTopic, this::clearOutbox)),
                forAccount("GET", "undelivered", undelivered(READING, UndeliveredRequest::list)),
                forAccount("DELETE", "undelivered", undelivered("sns:DeleteTopic", UndeliveredRequest::delete)),
                forAccount("POST", "undelivered/redrive", undelivered("sns:Publish", UndeliveredRequest::redrive)),
                forAccount(
                        "POST",
                        "pending/remove",
                        needing(
                                "sns:Unsubscribe",
                                request -> Topics.arn(subscriptionOf(request).topic()),
                                this::removePending)),
                forAccount("POST", "opt-out", needing("sns:SetSMSAttributes", OwnRoutes::everyTopic, this::optOut)),
                forAccount("GET", "history", needing(READING, request -> Topics.arn(topicOf(request)), this::history)),
                forAccount(
                        "GET",
                        "explain",
                        needing(
                                READING,
                                request -> Topics.arn(subscriptionOf(request).topic()),
                                this::explain)));
    }

    private static AdminRoute forAccount(String method, String name, AdminRoute.Handler handler) {
        return new AdminRoute(
                method,
                PREFIX + name,
                Access.ACCOUNT,
                request -> completedFuture(request).thenCompose(handler::handle).exceptionally(OwnRoutes::failure));
    }

    private static AdminRoute.Handler needing(
            String action, Function<AdminRequest, Arn> resource, AdminRoute.Handler handler) {
        return request ->
                request.require(action, resource.apply(request)).thenCompose(allowed -> handler.handle(request));
    }

    private AdminRoute.Handler undelivered(
            String action, Function<UndeliveredRequest, CompletableFuture<Response>> work) {
        return request -> {
            UndeliveredRequest selected = new UndeliveredRequest(engine, carriers, request);
            return request.require(action, selected.topics()).thenCompose(allowed -> work.apply(selected));
        };
    }

    private static Arn everyTopic(AdminRequest request) {
        return new Arn("sns", request.region(), request.account(), "*");
    }

    private static Address topicOf(AdminRequest request) {
        return SnsParameters.topic("topicArn", request.required("topicArn"));
    }

    private static SnsParameters.SubscriptionArn subscriptionOf(AdminRequest request) {
        return SnsParameters.subscription(request.required("subscriptionArn"));
    }

    private CompletableFuture<Response> namedCertificate(AdminRequest request) {
        return signer.key()
                .thenApply(key -> request.exchange().path().equals(key.certificatePath())
                        ? certificate(key)
                        : AdminReplies.error(404, "There is no such certificate."));
    }

    private CompletableFuture<Response> clearOutbox(AdminRequest request) {
        request.refuseOtherParameters("account", "region");
        return engine.submit(Unsent.address(request.account(), request.region()), new Unsent.Clear())
                .thenApply(done -> json(200, json -> {}));
    }

    private CompletableFuture<Response> removePending(AdminRequest request) {
        SnsParameters.SubscriptionArn subscription = subscriptionOf(request);
        return engine.submit(subscription.topic(), new SubscriptionCommands.RemovePending(subscription.id()))
                .thenApply(done -> json(200, json -> {}));
    }

    private CompletableFuture<Response> optOut(AdminRequest request) {
        Address account = SmsAccount.address(request.account(), request.region());
        String number =
                SnsParameters.phoneNumber(request.required("phoneNumber").strip());
        return engine.submit(account, new SmsCommands.SetOptedOut(number, true))
                .thenApply(done -> json(200, json -> {}));
    }

    private CompletableFuture<Response> listOutbox(AdminRequest request) {
        return engine.submit(
                        Unsent.address(request.account(), request.region()),
                        new Unsent.Read(positionIn(request, "from")))
                .thenApply(page -> json(200, json -> {
                    json.writeArrayPropertyStart("messages");
                    page.messages().forEach(message -> json.writeRawValue(new String(message, UTF_8)));
                    json.writeEndArray()
                            .writeNumberProperty("next", page.next())
                            .writeNumberProperty("oldest", page.oldest());
                }));
    }

    static long positionIn(AdminRequest request, String parameter) {
        String position = requireNonNullElse(request.parameter(parameter), "0");
        if (!Alphabet.DIGITS.spells(position, 18)) {
            throw SnsError.invalid(
                    parameter,
                    "must be the " + (parameter.equals("from") ? "next" : parameter) + " of an earlier reply");
        }
        return Long.parseLong(position);
    }

    private CompletableFuture<Response> history(AdminRequest request) {
        Address topic = topicOf(request);
        return engine.submit(topic, new TopicCommands.GetHistory())
                .thenApply(history -> json(200, json -> {
                    json.writeNumberProperty("published", history.published())
                            .writeObjectPropertyStart("failuresByReason");
                    history.failuresByReason().forEach(json::writeNumberProperty);
                    json.writeEndObject().writeArrayPropertyStart("publishes");
                    for (History.Published message : history.publishes()) {
                        json.writeStartObject()
                                .writeStringProperty(
                                        "messageId", message.messageId().toString())
                                .writeStringProperty("timestamp", Notice.formatTime(message.at()))
                                .writeStringProperty(
                                        "excerpt",
                                        Excerpt.of(message.draft().content().text()))
                                .writeNumberProperty("matches", message.matches())
                                .writeEndObject();
                    }
                    json.writeEndArray().writeArrayPropertyStart("failures");
                    for (DeliveryFailure failure : history.failures()) {
                        json.writeStartObject()
                                .writeStringProperty(
                                        "messageId", failure.messageId().toString())
                                .writeStringProperty("timestamp", Notice.formatTime(failure.at()))
                                .writeStringProperty(
                                        "subscriptionArn",
                                        Arns.ofSubscription(Topics.arn(topic), failure.subscriptionId()))
                                .writeStringProperty("reason", failure.reason())
                                .writeStringProperty("detail", failure.detail())
                                .writeStringProperty("fate", failure.fate().name())
                                .writeEndObject();
                    }
                    json.writeEndArray();
                }));
    }

    private CompletableFuture<Response> explain(AdminRequest request) {
        SnsParameters.SubscriptionArn subscription = subscriptionOf(request);
        UUID messageId = SnsParameters.uuid(request.required("messageId"));
        if (messageId == null) {
            throw SnsError.invalid("messageId");
        }
        return engine.submit(subscription.topic(), new TopicCommands.Explain(subscription.id(), messageId))
                .thenApply(mismatch -> json(200, json -> {
                    json.writeBooleanProperty("matches", mismatch.isEmpty());
                    mismatch.ifPresent(reason -> json.writeStringProperty("reason", reason));
                }));
    }

    private static Response certificate(SigningKey key) {
        return Response.text(200, "application/x-pem-file", key.certificatePem());
    }

    static Response failure(Throwable wrapped) {
        Throwable cause = Failures.causeOf(wrapped);
        AwsException known = SnsService.explain(cause);
        return AdminReplies.failure(requireNonNullElse(known, cause));
    }
}
