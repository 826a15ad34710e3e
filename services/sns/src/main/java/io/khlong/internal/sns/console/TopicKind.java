package io.khlong.internal.sns.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ScopeGauge;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sns.delivery.Undelivered;
import io.khlong.internal.sns.delivery.UndeliveredCommands;
import io.khlong.internal.sns.mobile.Unsent;
import io.khlong.internal.sns.topic.Subscriber;
import io.khlong.internal.sns.topic.TopicStatus;
import io.khlong.internal.sns.topic.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** SNS topics. */
public final class TopicKind implements ResourceKind<TopicStatus> {
    public static final TopicKind INSTANCE = new TopicKind();

    private static final int MAX_LINKS = 40;
    private static final List<Measure<TopicStatus>> MEASURES = List.of(
            Measure.gauge("confirmed", "subscriptions_confirmed", "Confirmed subscriptions.", topic ->
                    (long) topic.confirmed()),
            Measure.gauge("pending", "subscriptions_pending", "Subscriptions that await confirmation.", topic ->
                    (long) topic.pending()),
            Measure.gauge(
                    "bytes", "archive_size_bytes", "Size of the messages in its archive.", TopicStatus::archiveBytes),
            Measure.counter(
                    "published",
                    "number_of_messages_published",
                    "Messages published.",
                    topic -> topic.traffic().published()),
            Measure.counter(
                    "publishedBytes",
                    "publish_size_bytes",
                    "Bytes of the messages published.",
                    topic -> topic.traffic().publishedBytes()),
            Measure.counter(
                    "deduplicated",
                    "number_of_deduplicated_messages",
                    "Publishes dropped as duplicates.",
                    topic -> topic.traffic().deduplicated()),
            Measure.counter(
                    "delivered",
                    "number_of_notifications_delivered",
                    "Notifications that a subscriber took.",
                    topic -> topic.traffic().delivered()),
            Measure.counter(
                    "filteredOut",
                    "number_of_notifications_filtered_out",
                    "Notifications that a filter held back.",
                    topic -> topic.traffic().filteredOut()),
            Measure.counter(
                    "failed",
                    "number_of_notifications_failed",
                    "Delivery attempts that failed.",
                    topic -> topic.traffic().failed()),
            Measure.counter(
                    "deadLettered",
                    "number_of_notifications_redriven_to_dlq",
                    "Notifications sent to a dead-letter queue.",
                    topic -> topic.traffic().deadLettered()),
            Measure.counter(
                    "dropped",
                    "number_of_notifications_dropped",
                    "Notifications given up with no dead-letter queue, and kept as undelivered.",
                    topic -> topic.traffic().dropped()));

    private TopicKind() {}

    @Override
    public String name() {
        return "topic";
    }

    @Override
    public String service() {
        return "sns";
    }

    @Override
    public String label() {
        return "topic";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Topics.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return Topics.arn(address).toString();
    }

    @Override
    public NameIndex index(String account, String region) {
        return Topics.all(account, region);
    }

    @Override
    public TopicStatus.Get status(boolean withLinks) {
        return new TopicStatus.Get(withLinks ? MAX_LINKS : 0, "");
    }

    @Override
    public List<Measure<TopicStatus>> measures() {
        return MEASURES;
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        TopicViews views = new TopicViews(request);
        return switch (name) {
            case "" -> views.detail();
            case "subscribers" -> views.subscribers();
            case "refusal" -> views.refusal();
            case "publishes" -> views.publishes();
            case "explain" -> views.explain();
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }

    @Override
    public List<ResourceLink> links(Address address, TopicStatus status) {
        String topic = arn(address);
        List<ResourceLink> links = new ArrayList<>();
        for (Subscriber subscriber : status.subscribers()) {
            String end = endOf(subscriber);
            ResourceLink.Type usual = subscriber.pending() ? ResourceLink.Type.PENDING : ResourceLink.Type.SUBSCRIPTION;
            ResourceLink.Type type = status.failing().contains(subscriber.id()) ? ResourceLink.Type.FAILING : usual;
            links.add(new ResourceLink(
                    topic, end, type, subscriber.filterPolicy() == null ? "" : "filtered", subscriber.matched()));
            if (subscriber.deadLetterQueue() != null) {
                links.add(new ResourceLink(
                        end,
                        subscriber.deadLetterQueue().toString(),
                        ResourceLink.Type.DEAD_LETTER,
                        "undeliverable",
                        null));
            }
        }
        int more = linksLeftOut(status);
        if (more > 0) {
            links.add(new ResourceLink(
                    topic, "more:" + more + " more of " + address.name(), ResourceLink.Type.SUBSCRIPTION, "", null));
        }
        return links;
    }

    @Override
    public int linksLeftOut(TopicStatus status) {
        return status.confirmed() + status.pending() - status.subscribers().size();
    }

    @Override
    public TopicStatus.Get statusWithMoreLinks(int more, String text) {
        return new TopicStatus.Get(MAX_LINKS + more, text);
    }

    @Override
    public List<String> relatedMachineKinds() {
        return List.of(Unsent.MACHINES.name());
    }

    @Override
    public List<ScopeGauge> scopeGauges() {
        return List.of(
                new ScopeGauge(
                        "undelivered_messages",
                        "Notifications that were given up, and are kept to be sent again.",
                        Undelivered.MACHINES.name(),
                        new UndeliveredCommands.Count()),
                new ScopeGauge(
                        "undelivered_bytes",
                        "The size of the notifications that were given up.",
                        Undelivered.MACHINES.name(),
                        new UndeliveredCommands.Size()));
    }

    @Override
    public Map<String, Long> failuresByReason(TopicStatus status) {
        return status.failuresByReason();
    }

    @Override
    public @Nullable String trouble(TopicStatus status) {
        return status.failing().isEmpty()
                ? null
                : "A subscriber's last delivery failed, or one in the last minute did.";
    }

    private static String endOf(Subscriber subscriber) {
        String endpoint = subscriber.endpoint();
        return switch (subscriber.protocol()) {
            case "sqs", "firehose" -> endpoint;
            case "http", "https" -> subscriber.protocol() + ":" + ResourceLink.hostOf(endpoint);
            case "lambda" -> "lambda:" + endpoint.replaceFirst("^.*?:function:", "");
            default -> subscriber.protocol() + ":" + endpoint;
        };
    }
}
