package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.message.SnsError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A topic's recent publishes and failures, for people to look at. It is not stored, and the lists are the first thing
 * to go when memory is short. The counters last until the topic is loaded again.
 */
public final class History extends Cache.Item {
    private static final int MAX_ENTRIES = 100;
    private static final long MAX_BYTES = 1 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 400;

    /** A message that was accepted, and how many subscriptions it matched. */
    public record Published(UUID messageId, long at, Draft draft, int matches) {
        long bytes() {
            return ENTRY_OVERHEAD_BYTES
                    + draft.content().size() * (draft.variants().isEmpty() ? 1L : 3L);
        }
    }

    /** The lists have the newest first. */
    public record Snapshot(
            long published,
            Map<String, Long> failuresByReason,
            List<Published> publishes,
            List<DeliveryFailure> failures) {}

    private final Cache cache;

    /** By message id, oldest first. */
    private final Map<UUID, PublishTrace> trails = new LinkedHashMap<>(2);

    private final Deque<DeliveryFailure> failures = new ArrayDeque<>(2);
    private final Map<String, Long> failuresByReason = new TreeMap<>();
    private TopicTraffic traffic = new TopicTraffic();
    private long bytes;
    private @Nullable Subscriptions followed;

    History(Cache cache) {
        this.cache = cache;
    }

    /** Names the subscriptions whose {@link LastFailures} are to hear of each outcome. A deleted topic has none. */
    void follow(@Nullable Subscriptions subscriptions) {
        followed = subscriptions;
    }

    void published(Published message, List<Route> routes, Subscriptions subscriptions) {
        traffic.published++;
        traffic.publishedBytes += message.draft().content().size();
        traffic.filteredOut += subscriptions.count(Subscription.State.CONFIRMED) - routes.size();
        PublishTrace trail = new PublishTrace(message, routes, subscriptions);
        trails.put(message.messageId(), trail);
        bytes += trail.bytes;
        trim();
    }

    void deduplicated(UUID originalId) {
        traffic.deduplicated++;
        PublishTrace trail = trails.get(originalId);
        if (trail != null) {
            trail.duplicates++;
        }
    }

    void succeeded(DeliverySuccess success) {
        traffic.delivered += success.duplicate() ? 0 : 1;
        if (followed != null) {
            followed.succeeded(success);
        }
        PublishTrace trail = trails.get(success.messageId());
        if (trail != null) {
            trail.succeeded(success);
        }
    }

    void failed(DeliveryFailure failure) {
        traffic.failed(failure.fate());
        if (followed != null) {
            followed.failed(failure);
        }
        failuresByReason.merge(failure.reason(), 1L, Long::sum);
        failures.addFirst(failure);
        if (failures.size() > MAX_ENTRIES) {
            failures.removeLast();
        }
        PublishTrace trail = trails.get(failure.messageId());
        if (trail != null) {
            bytes += trail.failed(failure);
        }
        trim();
    }

    TopicTraffic traffic() {
        return traffic;
    }

    Map<String, Long> failuresByReason() {
        return new TreeMap<>(failuresByReason);
    }

    /** Each subscription's latest failure from a time on, as far as the list of failures goes back. */
    Map<UUID, DeliveryFailure> failuresSince(long time) {
        Map<UUID, DeliveryFailure> latest = new HashMap<>();
        failures.stream()
                .filter(failure -> failure.at() >= time)
                .forEach(failure -> latest.putIfAbsent(failure.subscriptionId(), failure));
        return latest;
    }

    PublishTrace trailOf(UUID messageId) {
        PublishTrace trail = trails.get(messageId);
        if (trail == null) {
            throw SnsError.NOT_FOUND.because("The message is not among the topic's recent ones");
        }
        return trail;
    }

    /** Newest first. */
    List<PublishTrace> trails() {
        List<PublishTrace> all = new ArrayList<>(trails.values());
        Collections.reverse(all);
        return all;
    }

    Snapshot snapshot() {
        return new Snapshot(
                traffic.published,
                failuresByReason(),
                trails().stream().map(trail -> trail.published).toList(),
                List.copyOf(failures));
    }

    void clear() {
        cache.forget(this);
        evict();
        failuresByReason.clear();
        traffic = new TopicTraffic();
    }

    @Override
    protected void evict() {
        trails.clear();
        failures.clear();
        bytes = 0;
    }

    private void trim() {
        Iterator<PublishTrace> oldestFirst = trails.values().iterator();
        while (trails.size() > MAX_ENTRIES || (bytes > MAX_BYTES && trails.size() > 1)) {
            bytes -= oldestFirst.next().bytes;
            oldestFirst.remove();
        }
        cache.use(this, bytes + (long) ENTRY_OVERHEAD_BYTES * failures.size());
    }
}
