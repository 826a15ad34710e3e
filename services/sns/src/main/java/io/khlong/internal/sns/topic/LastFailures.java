package io.khlong.internal.sns.topic;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.wire.text.Excerpt;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each subscription's {@link LastFailure} in a row of its own, so that a failure never rewrites a large filter. */
final class LastFailures {
    private static final long BASE_BYTES = 200;

    private final Key space;

    /** The subscriptions that have one, by ordinal. */
    private final Map<Long, Subscription> holders = new TreeMap<>();

    private final Set<Subscription> unsaved = new LinkedHashSet<>();
    private long residentBytes;

    LastFailures(Key space) {
        this.space = space;
    }

    void restore(StoreReader store, LongFunction<@Nullable Subscription> byOrdinal) {
        store.forEach(space, row -> {
            Subscription subscription =
                    byOrdinal.apply(row.key().partsAfter(space).number());
            if (subscription != null) {
                set(subscription, LastFailure.decode(row.value()));
            }
        });
        unsaved.clear();
    }

    void failed(Subscription subscription, DeliveryFailure failure) {
        LastFailure last = subscription.lastFailure;
        String detail = failure.detail();
        if (failure.isOfDeadLetter() && last != null) {
            // Why the subscriber refused it matters as much.
            detail = last.detail().endsWith(detail) ? last.detail() : last.detail() + " " + detail;
        }
        set(subscription, new LastFailure(failure.at(), failure.reason(), Excerpt.of(detail), false));
    }

    void succeeded(Subscription subscription) {
        LastFailure last = subscription.lastFailure;
        if (last != null && !last.recovered()) {
            set(subscription, new LastFailure(last.at(), last.reason(), last.detail(), true));
        }
    }

    /** For a subscription that has ended. */
    void remove(Writes writes, Subscription subscription) {
        if (holders.remove(subscription.ordinal) != null) {
            residentBytes -= footprintOf(subscription.lastFailure);
            subscription.lastFailure = null;
            unsaved.remove(subscription);
            writes.delete(space.number(subscription.ordinal));
        }
    }

    boolean isEmpty() {
        return holders.isEmpty();
    }

    Stream<Subscription> failing() {
        return holders.values().stream().filter(Subscription::isFailing);
    }

    long residentBytes() {
        return residentBytes;
    }

    void save(Writes writes) {
        for (Subscription subscription : unsaved) {
            writes.put(
                    space.number(subscription.ordinal),
                    requireNonNull(subscription.lastFailure).encode());
        }
        unsaved.clear();
    }

    private void set(Subscription subscription, LastFailure failure) {
        residentBytes += footprintOf(failure) - footprintOf(subscription.lastFailure);
        subscription.lastFailure = failure;
        holders.put(subscription.ordinal, subscription);
        unsaved.add(subscription);
    }

    private static long footprintOf(@Nullable LastFailure failure) {
        return failure == null ? 0 : BASE_BYTES + 2L * failure.detail().length();
    }
}
