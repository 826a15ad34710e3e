package io.khlong.internal.sns.console;

import io.khlong.internal.engine.handoff.CheckReceiver;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Payload;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sns.message.Content;
import io.khlong.internal.sns.settings.Endpoints;
import io.khlong.internal.sns.topic.Explanation;
import io.khlong.internal.sns.topic.RecentPublishes;
import io.khlong.internal.sns.topic.Subscriber;
import io.khlong.internal.sns.topic.TopicStatus;
import io.khlong.internal.sqs.message.QueueTarget;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the page asks about a topic. */
record TopicViews(ViewRequest view) {
    private static final int MAX_SUBSCRIBERS = 100;
    private static final Pattern MESSAGE_ID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Whoever may subscribe could have had the messages anyway. */
    private static final String SEE_MESSAGES = "sns:Subscribe";

    record Detail(long now, ResourceSummary node) {}

    record Subscribers(List<Subscriber> subscribers) {}

    record Publishes(List<RecentPublishes.Summary> publishes) {}

    /** {@code refusal} is null if the queue would take the topic's messages. */
    record QueueCheck(@Nullable Refusal refusal) {}

    record Explained(
            UUID messageId,
            long at,
            @Nullable String subject,
            Payload body,
            List<Payload.Attribute> attributes,
            int duplicates,
            List<Explanation.Verdict> verdicts,
            int omitted) {}

    CompletableFuture<Detail> detail() {
        return view.status("sns:GetTopicAttributes", TopicKind.INSTANCE.status(false))
                .thenApply(status -> new Detail(
                        view.engine().now(), ResourceSummary.of(TopicKind.INSTANCE, view.address(), status)));
    }

    CompletableFuture<Subscribers> subscribers() {
        return view.status("sns:ListSubscriptionsByTopic", new TopicStatus.Get(MAX_SUBSCRIBERS, view.search()))
                .thenCompose(status -> view.request()
                        .require(SEE_MESSAGES, view.arn())
                        .handle((allowed, refusal) -> new Subscribers(
                                refusal == null
                                        ? status.subscribers()
                                        : status.subscribers().stream()
                                                .map(Subscriber::withoutAnswers)
                                                .toList())));
    }

    /** Subscribe takes a queue whose policy shuts the topic out, so the page asks beforehand. */
    CompletableFuture<QueueCheck> refusal() {
        String given = view.request().required("queue");
        if (!Endpoints.isQueueArn(given)) {
            throw AdminReplies.BAD_REQUEST.because("The parameter queue is not a queue's ARN.");
        }
        Arn queue = Endpoints.arnOf(given);
        view.request().requireAccount(queue.account());
        CheckReceiver check =
                new CheckReceiver(new Origin(view.address(), view.arn().toString()));
        return view.request()
                .require(SEE_MESSAGES, view.arn())
                .thenCompose(allowed -> view.engine().submit(QueueTarget.address(queue), check))
                .thenApply(refusal -> new QueueCheck(refusal.orElse(null)));
    }

    CompletableFuture<Publishes> publishes() {
        return view.ask(SEE_MESSAGES, new RecentPublishes(view.search())).thenApply(Publishes::new);
    }

    CompletableFuture<Explained> explain() {
        String id = view.request().required("messageId");
        if (!MESSAGE_ID.matcher(id).matches()) {
            throw AdminReplies.BAD_REQUEST.because("The parameter messageId is not a message's id.");
        }
        return view.ask(SEE_MESSAGES, new Explanation.Get(UUID.fromString(id), view.search(), MAX_SUBSCRIBERS))
                .thenApply(found -> {
                    Content content = found.published().draft().content();
                    return new Explained(
                            found.published().messageId(),
                            found.published().at(),
                            content.subject(),
                            Payload.of(content.body()),
                            content.attributes().stream()
                                    .map(each -> Payload.Attribute.of(each.name(), each.dataType(), each.value()))
                                    .toList(),
                            found.duplicates(),
                            found.verdicts(),
                            found.omitted());
                });
    }
}
