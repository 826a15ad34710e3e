package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.Deduplication;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.message.Content;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.TopicSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Accepts all of some messages, or none. They are durable at the topic's commit. The reply then waits up to a second
 * for their receivers to hold them, so that a receive straight after a publish finds them.
 *
 * @param batch whether the messages came in a batch, for which AWS has another error when they are too long
 */
public record Publish(List<Draft> drafts, int bytes, boolean batch)
        implements Command<TopicMachine, List<Publish.Accepted>> {

    private static final long TIMEOUT_MILLIS = 1_000;
    private static final long BYTES_PER_ROUTE = 200;

    /** The sequence number is zero on a standard topic. A duplicate has been dropped, and has the original's. */
    public record Accepted(UUID id, long sequenceNumber, boolean duplicate) {}

    private record Answer(List<Accepted> accepted) implements Command<TopicMachine, List<Accepted>> {
        @Override
        public List<Accepted> run(TopicMachine machine, Turn turn) {
            FanoutQueue fanoutQueue = machine.fanoutIfAny();
            if (fanoutQueue != null) {
                accepted.forEach(message -> fanoutQueue.handoffs.tickets.remove(message.id()));
            }
            return accepted;
        }
    }

    @Override
    public List<Accepted> run(TopicMachine machine, Turn turn) {
        Topic topic = machine.resource();
        TopicSettings settings = topic.settings;
        if (bytes > settings.maxBytes()) {
            throw batch
                    ? SnsError.BATCH_REQUEST_TOO_LONG.because(
                            "The length of all the messages put together is more than the limit.")
                    : SnsError.invalid("Message too long");
        }
        turn.requireSpace();
        if (turn.replyAllowance() <= 0) {
            throw turn.giveWay();
        }
        List<Draft> admitted = new ArrayList<>(drafts.size());
        drafts.forEach(draft -> admitted.add(admit(settings, draft)));
        List<Map<String, List<Subscription>>> matches = topic.match(turn, admitted);
        Handoffs.Ticket ticket = new Handoffs.Ticket();
        List<Accepted> accepted = new ArrayList<>(drafts.size());
        if (settings.fifo()) {
            acceptInOrder(topic, turn, admitted, matches, ticket, accepted);
        } else {
            for (int i = 0; i < admitted.size(); i++) {
                accepted.add(fanOut(topic, turn, admitted.get(i), matches.get(i), 0, ticket));
            }
        }
        Answer answer = new Answer(accepted);
        if (ticket.unsettled > 0) {
            throw turn.park(ticket.publisher, TIMEOUT_MILLIS, answer);
        }
        return answer.run(machine, turn);
    }

    @Override
    public List<Key> keysAhead(TopicMachine machine, Turn turn) {
        Topic topic = machine.resource();
        if (!topic.settings.fifo() || bytes > Deduplication.MAX_BYTES_TO_LOOK_AHEAD) {
            return List.of();
        }
        List<Draft> admitted =
                drafts.stream().map(draft -> admit(topic.settings, draft)).toList();
        return topic.deduplicationWindow.keysFor(turn, deduplicationKeys(topic.settings, admitted));
    }

    /** Publishes {@link TopicHandover}s, and returns the refusals by their index. */
    static Map<Integer, Refusal> takeOver(Topic topic, Turn turn, Origin sender, List<byte[]> payloads) {
        if (turn.replyAllowance() <= 0) {
            throw turn.giveWay();
        }
        Refusal denial = topic.machine.refusalOf(sender, turn.now());
        Map<Integer, Refusal> refusals = new HashMap<>();
        List<Draft> admitted = new ArrayList<>(payloads.size());
        for (int i = 0; i < payloads.size(); i++) {
            Draft draft = Draft.of(
                    TopicHandover.decode(payloads.get(i)), sender.address().account());
            try {
                if (denial != null) {
                    refusals.put(i, denial);
                } else if (draft.content().size() > topic.settings.maxBytes()) {
                    refusals.put(i, new Refusal(Refusal.Cause.TOO_LARGE, "The message is too long for the topic."));
                } else {
                    admitted.add(admit(topic.settings, draft));
                }
            } catch (Rejection e) {
                refusals.put(i, new Refusal(Refusal.Cause.INVALID, e.getMessage()));
            }
        }
        List<Map<String, List<Subscription>>> matches = topic.match(turn, admitted);
        Handoffs.Ticket unawaited = new Handoffs.Ticket();
        for (int i = 0; i < admitted.size(); i++) {
            Accepted accepted = fanOut(topic, turn, admitted.get(i), matches.get(i), 0, unawaited);
            topic.fanoutQueue.handoffs.tickets.remove(accepted.id());
        }
        return refusals;
    }

    private static Draft admit(TopicSettings settings, Draft draft) {
        Content content = draft.content();
        if (!settings.dataProtection().denied().isEmpty()) {
            settings.dataProtection().check(content.text());
            draft.variants().values().forEach(settings.dataProtection()::check);
        }
        if (!settings.fifo()) {
            if (content.deduplicationId() != null) {
                throw SnsError.invalid(
                        "MessageDeduplicationId",
                        "The request includes MessageDeduplicationId parameter that is not valid for this topic type");
            }
            return draft;
        }
        if (content.groupId() == null) {
            throw SnsError.invalid("The MessageGroupId parameter is required for FIFO topics");
        }
        if (content.deduplicationId() != null) {
            return draft;
        }
        if (!settings.deduplicatesByContent()) {
            throw SnsError.invalid(
                    "The topic should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly");
        }
        return new Draft(content.withDeduplicationId(Deduplication.idOf(content.body())), draft.variants());
    }

    private static List<String> deduplicationKeys(TopicSettings settings, List<Draft> admitted) {
        return admitted.stream()
                .map(Draft::content)
                .map(content -> Deduplication.keyOf(
                        settings.deduplicatesPerGroup(), content.groupId(), content.deduplicationId()))
                .toList();
    }

    private void acceptInOrder(
            Topic topic,
            Turn turn,
            List<Draft> admitted,
            List<Map<String, List<Subscription>>> matches,
            Handoffs.Ticket ticket,
            List<Accepted> accepted) {

        List<String> keys = deduplicationKeys(topic.settings, admitted);
        Deduplication window = new Deduplication(topic.deduplicationWindow, turn, keys);
        if (topic.machine.kind.enforceQuotas()) {
            topic.fifoRates.charge(turn.now(), admitted, bytes, !topic.settings.deduplicatesPerGroup());
        }
        for (int i = 0; i < keys.size(); i++) {
            Deduplication.Original original = window.originalOf(keys.get(i));
            if (original != null) {
                Accepted first = new Accepted(original.id(), original.sequenceNumber(), true);
                topic.fanoutQueue.history.deduplicated(first.id());
                accepted.add(first);
                continue;
            }
            Accepted fresh =
                    fanOut(topic, turn, admitted.get(i), matches.get(i), topic.nextSequenceNumber(turn.now()), ticket);
            window.remember(keys.get(i), fresh.id(), fresh.sequenceNumber());
            accepted.add(fresh);
        }
    }

    private static Accepted fanOut(
            Topic topic,
            Turn turn,
            Draft draft,
            Map<String, List<Subscription>> matches,
            long sequenceNumber,
            Handoffs.Ticket ticket) {
        Accepted accepted = new Accepted(turn.newUuid(), sequenceNumber, false);
        if (topic.archive.isEnabled()) {
            topic.archive.add(notice(topic, turn, accepted, draft, draft.variantFor(Protocol.SQS.wireName())));
        }
        topic.fanoutQueue.handoffs.tickets.put(accepted.id(), ticket);
        ticket.messages.add(accepted.id());
        List<Dispatch.Fanout> fanouts = new ArrayList<>(1);
        List<Route> matched = new ArrayList<>(0);
        matches.forEach((variant, subscriptions) -> {
            List<Route> routes = new ArrayList<>(subscriptions.size());
            for (Subscription subscription : subscriptions) {
                subscription.matched++;
                routes.add(topic.routeOf(subscription));
            }
            matched.addAll(routes);
            fanouts.add(new Dispatch.Fanout(notice(topic, turn, accepted, draft, variant), routes));
        });
        ticket.unsettled += matched.size();
        // A small message to many subscribers stays in memory until the commit as a large one.
        turn.replyHolds(BYTES_PER_ROUTE * matched.size());
        // Before the sending, which can fail at once.
        topic.fanoutQueue.history.published(
                new History.Published(accepted.id(), turn.now(), draft, matched.size()), matched, topic.subscriptions);
        fanouts.forEach(fanout -> topic.fanoutQueue.send(turn, fanout));
        return accepted;
    }

    private static Notice notice(Topic topic, Turn turn, Accepted accepted, Draft draft, String variant) {
        return new Notice(
                Notice.Type.NOTIFICATION,
                accepted.id(),
                turn.now(),
                topic.settings.topic(),
                accepted.sequenceNumber(),
                draft.contentOf(variant),
                topic.settings.displayName(),
                topic.settings.signatureVersion(),
                null,
                !variant.equals(Draft.DEFAULT),
                false);
    }
}
