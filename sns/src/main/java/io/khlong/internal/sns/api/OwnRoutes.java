package io.khlong.internal.sns.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.sns.delivery.Failure;
import io.khlong.internal.sns.driver.RsaSigner;
import io.khlong.internal.sns.driver.SigningKey;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.mobile.SmsAccount;
import io.khlong.internal.sns.mobile.SmsCommands;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.sns.topic.History;
import io.khlong.internal.sns.topic.TopicCommands;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** Answers one request for SNS's routes outside the AWS API: the certificate, the outbox and a topic's history. */
public final class OwnRoutes {
    public static final String PREFIX = "/_khlong/sns/";

    private final Engine engine;
    private final RsaSigner signer;
    private final Exchange exchange;
    private final Parameters parameters = new Parameters();

    public OwnRoutes(Engine engine, RsaSigner signer, Exchange exchange) {
        this.engine = engine;
        this.signer = signer;
        this.exchange = exchange;
    }

    public void answer() {
        var unused = completedFuture(exchange)
                .thenCompose(request -> route())
                .exceptionally(OwnRoutes::failure)
                .thenAccept(exchange::respond);
    }

    private CompletableFuture<Response> route() {
        parameters.addForm(exchange.query().getBytes(ISO_8859_1));
        String path = exchange.path();
        if (!path.startsWith(PREFIX)) {
            return signer.key()
                    .thenApply(key -> path.equals(key.certificatePath())
                            ? certificate(key)
                            : error(404, "There is no such certificate."));
        }
        return switch (exchange.method() + " " + path.substring(PREFIX.length())) {
            case "GET certificate.pem" -> signer.key().thenApply(OwnRoutes::certificate);
            case "GET outbox" -> listOutbox();
            case "DELETE outbox" ->
                engine.submit(Unsent.address(account(), region()), new Unsent.Clear())
                        .thenApply(done -> json(200, json -> {}));
            case "POST opt-out" ->
                engine.submit(
                                SmsAccount.address(account(), region()),
                                new SmsCommands.SetOptedOut(
                                        Requests.phoneNumber(
                                                required("phoneNumber").strip()),
                                        true))
                        .thenApply(done -> json(200, json -> {}));
            case "GET history" -> history();
            case "GET explain" -> explain();
            default ->
                completedFuture(
                        error(
                                404,
                                "Under " + PREFIX
                                        + " are GET certificate.pem, GET and DELETE outbox, POST opt-out, GET history and GET explain."));
        };
    }

    private CompletableFuture<Response> listOutbox() {
        String from = requireNonNullElse(parameters.get("from"), "0");
        if (!Alphabet.DIGITS.spells(from, 18)) {
            throw SnsError.invalid("from", "must be the next of an earlier reply");
        }
        return engine.submit(Unsent.address(account(), region()), new Unsent.Read(Long.parseLong(from)))
                .thenApply(page -> json(200, json -> {
                    json.writeArrayPropertyStart("messages");
                    page.messages().forEach(message -> json.writeRawValue(new String(message, UTF_8)));
                    json.writeEndArray().writeNumberProperty("next", page.next());
                }));
    }

    private CompletableFuture<Response> history() {
        Address topic = Requests.topic("topicArn", required("topicArn"));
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
                    for (Failure failure : history.failures()) {
                        json.writeStartObject()
                                .writeStringProperty(
                                        "messageId", failure.messageId().toString())
                                .writeStringProperty("timestamp", Notice.formatTime(failure.at()))
                                .writeStringProperty(
                                        "subscriptionArn", Topics.arn(topic) + ":" + failure.subscriptionId())
                                .writeStringProperty("reason", failure.reason())
                                .writeStringProperty("detail", failure.detail())
                                .writeStringProperty("fate", failure.fate().name())
                                .writeEndObject();
                    }
                    json.writeEndArray();
                }));
    }

    private CompletableFuture<Response> explain() {
        Requests.SubscriptionArn subscription = Requests.subscription(required("subscriptionArn"));
        UUID messageId = Requests.uuid(required("messageId"));
        if (messageId == null) {
            throw SnsError.invalid("messageId");
        }
        return engine.submit(subscription.topic(), new TopicCommands.Explain(subscription.id(), messageId))
                .thenApply(mismatch -> json(200, json -> {
                    json.writeBooleanProperty("matches", mismatch.isEmpty());
                    mismatch.ifPresent(reason -> json.writeStringProperty("reason", reason));
                }));
    }

    private String required(String name) {
        String value = parameters.get(name);
        if (value == null) {
            throw Requests.missing(name);
        }
        return value;
    }

    private String account() {
        String account = requireNonNullElse(parameters.get("account"), Caller.DEFAULT_ACCOUNT);
        if (!Caller.isAccountId(account)) {
            throw SnsError.invalid("account", "must be 12 digits");
        }
        return account;
    }

    private String region() {
        String region = requireNonNullElse(parameters.get("region"), Caller.DEFAULT_REGION);
        if (!Caller.isRegionName(region)) {
            throw SnsError.invalid("region");
        }
        return region;
    }

    private static Response certificate(SigningKey key) {
        return Response.text(200, "application/x-pem-file", key.certificatePem());
    }

    private static Response failure(Throwable wrapped) {
        Throwable cause = requireNonNullElse(wrapped.getCause(), wrapped);
        AwsException known = SnsService.explain(cause);
        int status = known != null ? known.code().status() : cause instanceof MalformedInputException ? 400 : 500;
        return error(status, String.valueOf(cause.getMessage()));
    }

    private static Response error(int status, String message) {
        return json(status, json -> json.writeStringProperty("error", message));
    }

    private static Response json(int status, Consumer<JsonGenerator> members) {
        return Response.of(
                status,
                "application/json",
                out -> Json.write(out, json -> {
                    members.accept(json.writeStartObject());
                    json.writeEndObject();
                }));
    }
}
