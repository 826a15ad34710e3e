package io.khlong.internal.sqs.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.queue.QueueStatus;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** SQS queues. */
public final class QueueKind implements ResourceKind<QueueStatus> {
    public static final QueueKind INSTANCE = new QueueKind();

    private static final List<Measure<QueueStatus>> MEASURES = List.of(
            Measure.gauge(
                    "ready",
                    "approximate_number_of_messages_visible",
                    "Messages that are ready.",
                    queue -> queue.counts().ready()),
            Measure.gauge(
                    "inFlight",
                    "approximate_number_of_messages_not_visible",
                    "Messages in flight.",
                    queue -> queue.counts().inFlight()),
            Measure.gauge(
                    "delayed",
                    "approximate_number_of_messages_delayed",
                    "Messages that are delayed.",
                    queue -> queue.counts().delayed()),
            Measure.gauge("bytes", "size_bytes", "Size of the messages that it holds.", QueueStatus::bytes),
            Measure.gauge(
                    "waitingPolls",
                    "waiting_polls",
                    "Long polls and triggers that wait for a message.",
                    QueueStatus::waitingPolls),
            Measure.gauge(
                    "clients",
                    "recent_clients",
                    "Clients that have asked for messages in the last five minutes.",
                    QueueStatus::recentClients),
            Measure.age(
                    "oldestAge",
                    "approximate_age_of_oldest_message",
                    "Time since the oldest message was sent.",
                    QueueStatus::oldestAgeMillis),
            Measure.counter(
                    "sent",
                    "number_of_messages_sent",
                    "Messages added, apart from dead letters.",
                    queue -> queue.traffic().sent()),
            Measure.counter(
                    "sentBytes",
                    "sent_message_size_bytes",
                    "Bytes of the messages sent.",
                    queue -> queue.traffic().sentBytes()),
            Measure.counter(
                    "deduplicated",
                    "number_of_deduplicated_sent_messages",
                    "Sends dropped as duplicates.",
                    queue -> queue.traffic().deduplicated()),
            Measure.counter(
                    "received",
                    "number_of_messages_received",
                    "Messages returned by receives.",
                    queue -> queue.traffic().received()),
            Measure.counter(
                    "emptyReceives",
                    "number_of_empty_receives",
                    "Receives that returned nothing.",
                    queue -> queue.traffic().emptyReceives()),
            Measure.counter(
                    "deleted",
                    "number_of_messages_deleted",
                    "Messages deleted by receivers.",
                    queue -> queue.traffic().deleted()),
            Measure.counter(
                    "deadLettersIn",
                    "number_of_dead_letters_taken",
                    "Dead letters taken from other queues.",
                    queue -> queue.traffic().deadLettersIn()),
            Measure.counter(
                    "deadLettered",
                    "number_of_messages_dead_lettered",
                    "Messages moved to the dead-letter queue.",
                    queue -> queue.traffic().deadLettered()),
            Measure.counter(
                    "redriven",
                    "number_of_messages_redriven",
                    "Messages moved out by move tasks, or by an operator.",
                    queue -> queue.traffic().redriven()),
            Measure.counter(
                    "movesRefused",
                    "number_of_moves_refused",
                    "Moves that the other queue refused.",
                    queue -> queue.traffic().movesRefused()),
            Measure.counter(
                    "expired",
                    "number_of_messages_expired",
                    "Messages that outlasted the retention period.",
                    queue -> queue.traffic().expired()),
            Measure.counter(
                    "purged",
                    "number_of_messages_purged",
                    "Messages removed by purges, or deleted by an operator.",
                    queue -> queue.traffic().purged()));

    private QueueKind() {}

    @Override
    public String name() {
        return "queue";
    }

    @Override
    public String service() {
        return "sqs";
    }

    @Override
    public String label() {
        return "queue";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Queues.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return Queues.arn(address).toString();
    }

    @Override
    public NameIndex index(String account, String region) {
        return Queues.all(account, region);
    }

    @Override
    public QueueStatus.Get status(boolean withLinks) {
        return new QueueStatus.Get();
    }

    @Override
    public List<Measure<QueueStatus>> measures() {
        return MEASURES;
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        QueueViews views = new QueueViews(request);
        return switch (name) {
            case "" -> views.detail();

            case "groups" -> views.groups();
            default -> throw AdminReplies.NOT_FOUND.because("There is no such route.");
        };
    }

    @Override
    public List<ResourceLink> links(Address address, QueueStatus status) {
        RedrivePolicy policy = status.redrivePolicy();
        if (policy == null) {
            return List.of();
        }
        String note = "after " + policy.maxReceiveCount() + (policy.maxReceiveCount() == 1 ? " receive" : " receives");
        return List.of(new ResourceLink(
                arn(address),
                policy.target().toString(),
                ResourceLink.Type.DEAD_LETTER,
                note,
                status.traffic().deadLettered()));
    }

    @Override
    public @Nullable String trouble(QueueStatus status) {
        return status.lastRefusal() == null
                ? null
                : "Another queue refused a message from this one. " + status.lastRefusal();
    }
}
