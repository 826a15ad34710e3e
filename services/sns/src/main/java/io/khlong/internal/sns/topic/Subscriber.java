package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.LooseSearch;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.settings.SubscriptionSettings;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.wire.text.Excerpt;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A subscription, as people see it.
 *
 * @param endpoint without any password
 * @param matched how many publishes it has matched since the topic was loaded
 */
public record Subscriber(
        UUID id,
        String protocol,
        String endpoint,
        boolean pending,
        boolean raw,
        @Nullable String filterPolicy,
        boolean filtersBody,
        @Nullable Arn deadLetterQueue,
        long matched,
        @Nullable LastFailure lastFailure) {
    static Subscriber of(Subscription subscription) {
        SubscriptionSettings settings = subscription.settings;
        return new Subscriber(
                subscription.id,
                settings.protocol().wireName(),
                settings.shownEndpoint(),
                subscription.state == Subscription.State.PENDING,
                settings.raw(),
                settings.filter() == null ? null : Excerpt.of(settings.values().getOrDefault("FilterPolicy", "")),
                settings.filtersBody(),
                settings.deadLetterQueue(),
                subscription.matched,
                subscription.lastFailure);
    }

    /** One that has ended since a message was sent on this route. */
    static Subscriber of(Route route) {
        String endpoint = new SubscriptionSettings(route.protocol(), route.endpoint(), Map.of()).shownEndpoint();
        Address deadLetters = route.deadLetterQueue();
        return new Subscriber(
                route.subscriptionId(),
                route.protocol().wireName(),
                endpoint,
                false,
                route.raw(),
                null,
                false,
                deadLetters == null ? null : QueueTarget.arn(deadLetters),
                0,
                null);
    }

    /** Whether a search finds it, by its endpoint or its dead-letter queue. */
    static boolean mentions(Subscription subscription, LooseSearch search) {
        SubscriptionSettings settings = subscription.settings;
        Arn deadLetters = settings.deadLetterQueue();
        // Hiding a password is slow, so it is left for the few that seem to match.
        return search.isEmpty()
                || (search.isIn(settings.endpoint()) && search.isIn(settings.shownEndpoint()))
                || (deadLetters != null && search.isIn(deadLetters.toString()));
    }

    /** For a caller who may not see messages, which an endpoint's answer can quote. */
    public Subscriber withoutAnswers() {
        LastFailure bare = lastFailure == null
                ? null
                : new LastFailure(
                        lastFailure.at(), lastFailure.reason(), lastFailure.reason(), lastFailure.recovered());
        return new Subscriber(
                id, protocol, endpoint, pending, raw, filterPolicy, filtersBody, deadLetterQueue, matched, bare);
    }
}
