package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What each subscription did with one recent publish, and why.
 *
 * @param verdicts failures first, then the others that matched, then those that did not
 * @param omitted how many more subscriptions there are, which a narrower search would show
 */
public record Explanation(History.Published published, int duplicates, List<Verdict> verdicts, int omitted) {
    public enum Result {
        DROPPED,
        DEAD_LETTERED,
        RETRYING,
        ON_ITS_WAY,
        /** Its FIFO queue dropped it as a repeat. */
        DUPLICATE,
        DELIVERED,
        FILTERED_OUT,
        NOT_CONFIRMED,
        HELD_FOR_REPLAY,
        /** It did not match, and has been changed or confirmed since, so the reason is no longer known. */
        CHANGED_SINCE,
        SUBSCRIBED_LATER
    }

    /**
     * One subscription's part.
     *
     * @param failures the latest of {@code failedAttempts}, oldest first
     */
    public record Verdict(
            Subscriber subscriber,
            Result result,
            String reason,
            @Nullable Long deliveredAt,
            int failedAttempts,
            List<DeliveryFailure> failures) {}

    /** Explains a publish for the subscriptions that mention a text. */
    public record Get(UUID messageId, String text, int limit) implements Command<TopicMachine, Explanation> {
        @Override
        public Explanation run(TopicMachine machine, Turn turn) {
            Topic topic = machine.resource();
            PublishTrace trail = topic.fanoutQueue.history.trailOf(messageId);

            return new Explainer(topic.subscriptions, trail).explain(text, limit);
        }
    }
}
