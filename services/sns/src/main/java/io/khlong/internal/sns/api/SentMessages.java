package io.khlong.internal.sns.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.sns.mobile.DeviceArn;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.http.Response;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One request for the texts or the pushes in an outbox, in LocalStack's form. */
final class SentMessages {
    private static final int MAX_REPLY_CHARACTERS = 8 << 20;

    enum Kind {
        TEXTS("sms-messages", "sms", "phoneNumber", "PhoneNumber"),
        PUSHES("platform-endpoint-messages", "application", "endpointArn", "TargetArn");

        final String path;
        private final String protocol;
        private final String filter;
        private final String recipientMember;

        Kind(String path, String protocol, String filter, String recipientMember) {
            this.path = path;
            this.protocol = protocol;
            this.filter = filter;
            this.recipientMember = recipientMember;
        }
    }

    private final Engine engine;
    private final Kind kind;
    private final AdminRequest request;
    private final @Nullable String recipient;
    private final Address outbox;
    private final Map<String, List<String>> byRecipient = new LinkedHashMap<>();
    private long characters;

    SentMessages(Engine engine, Kind kind, AdminRequest request) {
        this.engine = engine;
        this.kind = kind;
        this.request = request;
        String given = request.parameter(kind.filter);
        if (given == null || given.isEmpty()) {
            recipient = null;
            outbox = Unsent.address(accountIn(request), request.region());
        } else if (kind == Kind.TEXTS) {
            // A plus that was not encoded arrives as a space.
            recipient = SnsParameters.phoneNumber(given.replaceFirst("^ ", "+"));
            outbox = Unsent.address(accountIn(request), request.region());
        } else {
            DeviceArn device = DeviceArn.parse(kind.filter, given);
            recipient = given;
            outbox = Unsent.address(
                    device.application().account(), device.application().region());
        }
    }

    private static String accountIn(AdminRequest request) {
        String account = request.parameter("accountId");
        if (account != null && !Caller.isAccountId(account)) {
            throw AdminReplies.BAD_REQUEST.because("The parameter accountId must be 12 digits.");
        }
        return account == null ? request.account() : account;
    }

    private CompletableFuture<Void> authorize() {
        return request.require(OwnRoutes.READING, new Arn("sns", outbox.region(), outbox.account(), "*"));
    }

    CompletableFuture<Response> dismiss() {
        request.refuseOtherParameters("accountId", "region", kind.filter);
        // As from a shell variable that was never set.
        if (recipient == null && request.parameter(kind.filter) != null) {
            throw AdminReplies.BAD_REQUEST.because(
                    "The parameter " + kind.filter + " is empty. To delete all, leave it out.");
        }
        return authorize()
                .thenCompose(allowed -> engine.submit(outbox, new Unsent.Dismiss(kind.protocol, recipient)))
                .thenApply(done -> Response.bytes(204, new byte[0]));
    }

    CompletableFuture<Response> list(Executor background) {
        if (recipient != null) {
            byRecipient.put(recipient, new ArrayList<>());
        }
        return authorize()
                .thenCompose(allowed -> engine.submit(outbox, new Unsent.GetDismissed()))
                .thenCompose(
                        dismissed -> gather(dismissed.firstShown(kind.protocol, recipient), dismissed, background));
    }

    private CompletableFuture<Response> gather(long from, Unsent.Dismissed dismissed, Executor background) {
        return engine.submit(outbox, new Unsent.Read(from))
                .thenComposeAsync(
                        page -> {
                            long position = page.next() - page.messages().size();
                            for (byte[] stored : page.messages()) {
                                add(
                                        requireNonNull(JsonDocuments.parseObject(new String(stored, UTF_8))),
                                        position++,
                                        dismissed);
                            }
                            return page.messages().isEmpty() || page.next() >= dismissed.end()
                                    ? completedFuture(reply())
                                    : gather(page.next(), dismissed, background);
                        },
                        background);
    }

    private void add(ObjectNode stored, long position, Unsent.Dismissed dismissed) {
        String to = stored.path("to").asString();
        if (!stored.path("protocol").asString().equals(kind.protocol)
                || (recipient != null && !recipient.equals(to))
                || position < dismissed.firstShown(kind.protocol, to)) {
            return;
        }
        String shown = JsonDocuments.write(translate(stored));
        characters += shown.length();
        if (characters > MAX_REPLY_CHARACTERS) {
            throw AdminReplies.BAD_REQUEST.because("There are too many messages for one reply. Give " + kind.filter
                    + ", delete them, or read /_khlong/sns/outbox in pages.");
        }
        byRecipient.computeIfAbsent(to, unused -> new ArrayList<>()).add(shown);
    }

    private ObjectNode translate(ObjectNode stored) {
        JsonNode published = stored.path("published");
        ObjectNode shown = JsonDocuments.newObject();
        shown.set(kind.recipientMember, stored.get("to"));
        shown.set("TopicArn", stored.get("topicArn"));
        shown.set("SubscriptionArn", stored.get("subscriptionArn"));
        shown.set("MessageId", stored.get("messageId"));
        shown.set("Message", published.has("message") ? published.get("message") : stored.get("body"));
        ObjectNode attributes = shown.putObject("MessageAttributes");
        stored.path("attributes").forEachEntry((name, value) -> {
            String type = published.path("attributeTypes").path(name).stringValue("String");
            attributes
                    .putObject(name)
                    .put("DataType", type)
                    .set(type.startsWith("Binary") ? "BinaryValue" : "StringValue", value);
        });
        shown.set("MessageStructure", published.get("structure"));
        shown.set("Subject", published.has("subject") ? published.get("subject") : stored.get("subject"));
        return shown;
    }

    private Response reply() {
        return AdminReplies.json(200, json -> {
            json.writeObjectPropertyStart(kind.path.replace('-', '_'));
            byRecipient.forEach((to, messages) -> {
                json.writeArrayPropertyStart(to);
                messages.forEach(json::writeRawValue);
                json.writeEndArray();
            });
            json.writeEndObject().writeStringProperty("region", outbox.region());
        });
    }
}
