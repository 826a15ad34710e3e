package io.khlong.internal.sns.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.outbound.retry.CallOutcome;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.sns.settings.Protocol;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Sends a message, as a JSON object, to an HTTP gateway, or else to its account's outbox. */
record Gateway(Supplier<Engine> engine, Outbound outbound) {
    /** The reason of the outcome when a gateway says that the recipient will take no more. */
    static final String GONE = "HTTP_410";

    /** The fields that every kind of message has. */
    static ObjectNode describe(Delivery delivery) {
        Notice notice = delivery.notice();
        ObjectNode message = JsonDocuments.newObject()
                .put("protocol", delivery.route().protocol().wireName())
                .put("to", delivery.route().endpoint())
                .put("messageId", notice.id().toString())
                .put("timestamp", Notice.formatTime(notice.timestamp()));
        if (!notice.isDirect()) {
            message.put("topicArn", notice.topic().toString()).put("subscriptionArn", delivery.subscriptionArn());
        }
        ObjectNode attributes = message.putObject("attributes");
        for (MessageAttribute attribute : notice.content().attributes()) {
            if (attribute.isBinary()) {
                attributes.put(attribute.name(), attribute.value());
            } else {
                attributes.put(attribute.name(), new String(attribute.value(), UTF_8));
            }
        }
        return message;
    }

    /** What was published and is not in the message, for tests that read the outbox. */
    private static void addPublished(ObjectNode message, Notice notice) {
        ObjectNode published = JsonDocuments.newObject();
        if (!message.path("body").asString().equals(notice.content().text())) {
            published.put("message", notice.content().text());
        }
        if (notice.content().subject() != null && !message.has("subject")) {
            published.put("subject", notice.content().subject());
        }
        if (notice.ownVariant()) {
            published.put("structure", "json");
        }
        for (MessageAttribute attribute : notice.content().attributes()) {
            if (!attribute.dataType().equals("String")) {
                published.withObjectProperty("attributeTypes").put(attribute.name(), attribute.dataType());
            }
        }
        if (!published.isEmpty()) {
            message.set("published", published);
        }
    }

    CompletableFuture<CallOutcome> send(@Nullable URI url, Delivery delivery, ObjectNode message) {
        Protocol protocol = delivery.route().protocol();
        if (url == null && (protocol == Protocol.SMS || protocol == Protocol.APPLICATION)) {
            addPublished(message, delivery.notice());
        }
        byte[] json = JsonDocuments.write(message).getBytes(UTF_8);
        if (url == null) {
            Arn source = delivery.notice().topic();
            return engine.get()
                    .submit(Unsent.address(source.account(), source.region()), new Unsent.Add(json))
                    .thenApply(done -> CallOutcome.delivered("It is in the outbox."));
        }
        return outbound.send(HttpCall.of("POST", url, json).withHeader("Content-Type", "application/json"))
                .thenApply(reply -> Carriers.outcomeOf("The gateway", reply));
    }
}
