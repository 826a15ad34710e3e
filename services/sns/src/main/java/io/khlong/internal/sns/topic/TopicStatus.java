package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.LooseSearch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A topic's traffic, and the first of its subscribers.
 *
 * @param failing the first subscriptions whose last delivery failed, and those that have had a failure in the last minute
 */
public record TopicStatus(
        int confirmed,
        int pending,
        TopicTraffic.Totals traffic,
        Map<String, Long> failuresByReason,
        List<Subscriber> subscribers,
        Set<UUID> failing,
        long archiveBytes) {
    private static final long RECENT_MILLIS = 60_000;
    private static final int MAX_FAILING = 100;

    /** Replies with nothing if the topic does not exist. It lists only the subscribers that mention the text, the failing first. */
    public record Get(int maxSubscribers, String text) implements Command<TopicMachine, Optional<TopicStatus>> {
        @Override
        public Optional<TopicStatus> run(TopicMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny()).map(topic -> statusOf(topic, turn.now()));
        }

        private TopicStatus statusOf(Topic topic, long now) {
            Subscriptions all = topic.subscriptions;
            History history = topic.fanoutQueue.history;
            LooseSearch search = new LooseSearch(text);
            Stream<Subscription> others = all.listed().values().stream().filter(each -> !each.isFailing());
            List<Subscriber> subscribers = Stream.concat(all.lastFailures.failing(), others)
                    .filter(each -> Subscriber.mentions(each, search))
                    .limit(maxSubscribers)
                    .map(Subscriber::of)
                    .toList();
            // The history alone would miss a subscriber that waits long to be retried, and is dropped when memory is
            // short.
            Set<UUID> failing =
                    new HashSet<>(history.failuresSince(now - RECENT_MILLIS).keySet());
            all.lastFailures.failing().limit(MAX_FAILING).forEach(each -> failing.add(each.id));
            return new TopicStatus(
                    all.count(Subscription.State.CONFIRMED),
                    all.count(Subscription.State.PENDING),
                    history.traffic().totals(),
                    history.failuresByReason(),
                    subscribers,
                    Set.copyOf(failing),
                    topic.archive.bytes());
        }
    }
}
