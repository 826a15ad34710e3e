package io.khlong.internal.sns.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.delivery.Undelivered;
import io.khlong.internal.sns.delivery.UndeliveredCommands;
import io.khlong.internal.sns.delivery.UndeliveredMessage;
import io.khlong.internal.sns.driver.Carriers;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.topic.Redeliver;
import io.khlong.internal.sns.topic.Topics;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.http.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** One request to list, delete or send again the undelivered messages that its parameters select. */
final class UndeliveredRequest {
    /** A listing that has found nothing after this many reads ends its page all the same. */
    private static final int MAX_READS = 1_000;

    /** How far one page of a redrive or a deletion goes. */
    private static final int READS_PER_PAGE = 20;

    private final Engine engine;
    private final Carriers carriers;
    private final AdminRequest request;
    private final Arn topics;
    private final Address keeper;
    private final UndeliveredCommands.Selection selection;
    private long end;
    private @Nullable Long next;
    private long done;
    private long left;
    private @Nullable String whyLeft;

    UndeliveredRequest(Engine engine, Carriers carriers, AdminRequest request) {
        this.engine = engine;
        this.carriers = carriers;
        this.request = request;
        request.refuseOtherParameters(
                "topicArn", "subscriptionArn", "messageId", "from", "end", "paged", "account", "region");
        request.refuseIgnoredParameters();
        end = request.parameter("end") == null ? Long.MAX_VALUE : OwnRoutes.positionIn(request, "end");
        String topicArn = request.parameter("topicArn");
        String subscriptionArn = request.parameter("subscriptionArn");
        SnsParameters.SubscriptionArn subscription =
                subscriptionArn == null ? null : SnsParameters.subscription(subscriptionArn);
        Address topic = topicArn != null
                ? SnsParameters.topic("topicArn", topicArn)
                : subscription == null ? null : subscription.topic();
        topics = topic == null ? new Arn("sns", request.region(), request.account(), "*") : Topics.arn(topic);
        keeper = Undelivered.address(topics.account(), topics.region());
        selection = new UndeliveredCommands.Selection(
                topic == null ? null : topic.name(), subscription == null ? null : subscription.id(), messageId());
    }

    private @Nullable UUID messageId() {
        String given = request.parameter("messageId");
        UUID id = given == null ? null : SnsParameters.uuid(given);
        if (given != null && id == null) {
            throw SnsError.invalid("messageId");
        }
        return id;
    }

    Arn topics() {
        return topics;
    }

    CompletableFuture<Response> list() {
        return firstWithAny(OwnRoutes.positionIn(request, "from"), MAX_READS)
                .thenApply(page -> AdminReplies.json(200, json -> {
                    json.writeArrayPropertyStart("messages");
                    page.found().stream()
                            .filter(found -> found.position() < end)
                            .forEach(found -> write(json, found.message()));
                    json.writeEndArray();
                    writeNext(json);
                }));
    }

    /** Notes where the page ended, and returns where to go on, or null. */
    private @Nullable Long pass(UndeliveredCommands.Page page) {
        Long following = page.next();
        end = Math.min(end, page.end());
        next = following == null || following >= end ? null : following;
        return next;
    }

    private void writeNext(JsonGenerator json) {
        if (next != null) {
            json.writeNumberProperty("next", next).writeNumberProperty("end", end);
        }
    }

    private CompletableFuture<UndeliveredCommands.Page> firstWithAny(long from, int reads) {
        return engine.submit(keeper, new UndeliveredCommands.Read(selection, from))
                .thenCompose(page -> {
                    Long following = pass(page);
                    return following == null || !page.found().isEmpty() || reads == 1
                            ? completedFuture(page)
                            : firstWithAny(following, reads - 1);
                });
    }

    private static void write(JsonGenerator json, UndeliveredMessage message) {
        json.writeStartObject()
                .writeStringProperty("messageId", message.messageId().toString());
        if (message.topic().resource().isEmpty()) {
            json.writeStringProperty("to", message.delivery().route().endpoint());
        } else {
            json.writeStringProperty("topicArn", message.topic().toString())
                    .writeStringProperty(
                            "subscriptionArn", Arns.ofSubscription(message.topic(), message.subscriptionId()));
        }
        json.writeStringProperty("timestamp", Notice.formatTime(message.at()))
                .writeStringProperty("reason", message.reason())
                .writeStringProperty("detail", message.detail())
                .writeStringProperty("message", message.text())
                .writeEndObject();
    }

    CompletableFuture<Response> delete() {
        return removeEach(message -> completedFuture(Done.DONE))
                .thenApply(
                        ended -> AdminReplies.json(200, json -> writeNext(json.writeNumberProperty("deleted", done))));
    }

    CompletableFuture<Response> redrive() {
        return removeEach(this::send)
                .thenApply(ended -> AdminReplies.json(200, json -> {
                    writeNext(json.writeNumberProperty("sent", done).writeNumberProperty("kept", left));
                    if (whyLeft != null) {
                        json.writeStringProperty("reason", whyLeft);
                    }
                }));
    }

    private CompletableFuture<Done> send(UndeliveredMessage message) {
        Arn topic = message.topic();
        if (topic.resource().isEmpty()) {
            Delivery direct = message.delivery();
            return carriers.sendDirect(
                    direct.notice(), direct.route().protocol(), direct.route().endpoint());
        }
        return engine.submit(Topics.address(topic.account(), topic.region(), topic.resource()), new Redeliver(message));
    }

    /** Removes each message for which the action succeeds. Those that arrive meanwhile, as by failing again, are left. */
    private CompletableFuture<Done> removeEach(Function<UndeliveredMessage, CompletableFuture<Done>> action) {
        CompletableFuture<Done> ended = new CompletableFuture<>();
        removeFrom(
                OwnRoutes.positionIn(request, "from"),
                request.flag("paged") ? READS_PER_PAGE : Long.MAX_VALUE,
                action,
                ended);
        return ended;
    }

    private void removeFrom(
            long from,
            long reads,
            Function<UndeliveredMessage, CompletableFuture<Done>> action,
            CompletableFuture<Done> ended) {
        var unused = engine.submit(keeper, new UndeliveredCommands.Read(selection, from))
                .thenCompose(page -> remove(page, end, action).thenAccept(removed -> {
                    Long following = pass(page);
                    if (following == null || reads == 1) {
                        ended.complete(Done.DONE);
                    } else {
                        removeFrom(following, reads - 1, action, ended);
                    }
                }))
                .exceptionally(failure -> {
                    ended.completeExceptionally(failure);
                    return null;
                });
    }

    private CompletableFuture<Done> remove(
            UndeliveredCommands.Page page, long below, Function<UndeliveredMessage, CompletableFuture<Done>> action) {
        List<Long> positions = new ArrayList<>();
        CompletableFuture<?>[] actions = page.found().stream()
                .filter(found -> found.position() < below)
                .map(found -> action.apply(found.message())
                        .handle((taken, failure) -> count(failure, found.position(), positions)))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(actions)
                .thenCompose(all -> engine.submit(keeper, new UndeliveredCommands.Remove(positions)));
    }

    private synchronized Done count(@Nullable Throwable failure, long position, List<Long> positions) {
        if (failure == null) {
            done++;
            positions.add(position);
        } else {
            left++;
            whyLeft = Failures.causeOf(failure).getMessage();
        }
        return Done.DONE;
    }
}
