package io.khlong.internal.sns.topic;

import io.khlong.internal.filter.Fields;
import io.khlong.internal.filter.FilterPolicy;
import io.khlong.internal.kit.LooseSearch;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.settings.SubscriptionSettings;
import io.khlong.internal.sns.topic.Explanation.Result;
import io.khlong.internal.sns.topic.Explanation.Verdict;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one {@link Explanation}. It runs no more filters than it shows. */
final class Explainer {
    private record Scope(String variant, boolean body) {}

    private final Subscriptions subscriptions;
    private final PublishTrace trail;
    private final Map<UUID, DeliverySuccess> successes = new HashMap<>();
    private final Map<Scope, Fields> parsed = new HashMap<>();

    Explainer(Subscriptions subscriptions, PublishTrace trail) {
        this.subscriptions = subscriptions;
        this.trail = trail;
        trail.successes.forEach(success -> successes.putIfAbsent(success.subscriptionId(), success));
    }

    Explanation explain(String text, int limit) {
        LooseSearch search = new LooseSearch(text);
        List<Route> matched = trail.routes.stream()
                .filter(route -> mentions(route, search))
                .sorted(Comparator.comparing(route -> resultOf(route.subscriptionId())))
                .toList();
        Set<UUID> matchedIds = trail.routes.stream().map(Route::subscriptionId).collect(Collectors.toSet());
        List<Subscription> others = subscriptions.listed().values().stream()
                .filter(each -> !matchedIds.contains(each.id) && Subscriber.mentions(each, search))
                .toList();
        List<Verdict> verdicts = new ArrayList<>();
        matched.stream().limit(limit).map(this::ofMatch).forEach(verdicts::add);
        others.stream().limit(limit - verdicts.size()).map(this::ofMiss).forEach(verdicts::add);
        return new Explanation(
                trail.published, trail.duplicates, verdicts, matched.size() + others.size() - verdicts.size());
    }

    private boolean mentions(Route route, LooseSearch search) {
        Subscription subscription = subscriptions.find(route.subscriptionId());
        return subscription == null
                ? search.isIn(Subscriber.of(route).endpoint())
                : Subscriber.mentions(subscription, search);
    }

    private Result resultOf(UUID subscriptionId) {
        PublishTrace.Setbacks setbacks = trail.setbacks().get(subscriptionId);
        DeliverySuccess success = successes.get(subscriptionId);
        if (success != null) {
            return success.duplicate() ? Result.DUPLICATE : Result.DELIVERED;
        }
        if (setbacks == null) {
            return Result.ON_ITS_WAY;
        }
        return switch (setbacks.latest.getLast().fate()) {
            case WILL_RETRY -> Result.RETRYING;
            case DEAD_LETTERED -> Result.DEAD_LETTERED;
            case DROPPED -> Result.DROPPED;
        };
    }

    private Verdict ofMatch(Route route) {
        UUID id = route.subscriptionId();
        Subscription subscription = subscriptions.find(id);
        DeliverySuccess success = successes.get(id);
        PublishTrace.Setbacks setbacks = trail.setbacks().getOrDefault(id, new PublishTrace.Setbacks());
        String reason;
        if (success != null) {
            reason = success.answer();
        } else if (setbacks.count > 0) {
            reason = setbacks.latest.getLast().detail();
        } else {
            reason = "The subscriber has yet to answer.";
        }
        return new Verdict(
                subscription == null ? Subscriber.of(route) : Subscriber.of(subscription),
                resultOf(id),
                reason,
                success == null ? null : success.at(),
                setbacks.count,
                List.copyOf(setbacks.latest));
    }

    private Verdict ofMiss(Subscription subscription) {
        if (subscription.ordinal >= trail.nextOrdinal) {
            return miss(
                    subscription,
                    Result.SUBSCRIBED_LATER,
                    "It was subscribed after this publish. " + asItIsNow(subscription));
        }
        if (subscription.state == Subscription.State.PENDING) {
            LastFailure asking = subscription.lastFailure;
            String cause =
                    asking == null || asking.recovered() ? "" : " The request to confirm it failed. " + asking.detail();
            return miss(subscription, Result.NOT_CONFIRMED, "The subscription has not been confirmed." + cause);
        }
        if (subscription.revision > trail.revision) {
            return miss(
                    subscription,
                    Result.CHANGED_SINCE,
                    "It did not match, and has been changed or confirmed since. " + asItIsNow(subscription));
        }
        String mismatch = mismatchOf(subscription);
        return mismatch == null
                ? miss(subscription, Result.HELD_FOR_REPLAY, "Its ReplayPolicy kept live messages from it.")
                : miss(subscription, Result.FILTERED_OUT, mismatch);
    }

    private String asItIsNow(Subscription subscription) {
        String mismatch = mismatchOf(subscription);
        return mismatch == null
                ? "Its filter, if any, now passes this message."
                : "Its filter now refuses this message: " + mismatch;
    }

    private @Nullable String mismatchOf(Subscription subscription) {
        SubscriptionSettings settings = subscription.settings;
        FilterPolicy filter = settings.filter();
        if (filter == null) {
            return null;
        }
        Draft draft = trail.published.draft();
        Scope scope = new Scope(Subscriptions.variantOf(draft, subscription), settings.filtersBody());
        String mismatch = filter.explain(
                parsed.computeIfAbsent(scope, absent -> settings.fieldsOf(draft.contentOf(scope.variant()))));
        return mismatch == null ? null : Excerpt.of(mismatch);
    }

    private static Verdict miss(Subscription subscription, Result result, String reason) {
        return new Verdict(Subscriber.of(subscription), result, reason, null, 0, List.of());
    }
}
