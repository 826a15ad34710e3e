package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.sns.delivery.Failure;
import io.khlong.internal.sns.message.Draft;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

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
            long published, Map<String, Long> failuresByReason, List<Published> publishes, List<Failure> failures) {}

    private final Cache cache;
    private final Deque<Published> publishes = new ArrayDeque<>(2);
    private final Deque<Failure> failures = new ArrayDeque<>(2);
    private final Map<String, Long> failuresByReason = new TreeMap<>();
    private long published;
    private long bytes;

    History(Cache cache) {
        this.cache = cache;
    }

    void published(Published message) {
        published++;
        publishes.addFirst(message);
        bytes += message.bytes();
        while (publishes.size() > MAX_ENTRIES || (bytes > MAX_BYTES && publishes.size() > 1)) {
            bytes -= publishes.removeLast().bytes();
        }
        weigh();
    }

    void failed(Failure failure) {
        failuresByReason.merge(failure.reason(), 1L, Long::sum);
        failures.addFirst(failure);
        if (failures.size() > MAX_ENTRIES) {
            failures.removeLast();
        }
        weigh();
    }

    Snapshot snapshot() {
        return new Snapshot(published, new TreeMap<>(failuresByReason), List.copyOf(publishes), List.copyOf(failures));
    }

    void clear() {
        cache.forget(this);
        evict();
        failuresByReason.clear();
        published = 0;
    }

    @Override
    protected void evict() {
        publishes.clear();
        failures.clear();
        bytes = 0;
    }

    private void weigh() {
        cache.use(this, bytes + (long) ENTRY_OVERHEAD_BYTES * failures.size());
    }
}
