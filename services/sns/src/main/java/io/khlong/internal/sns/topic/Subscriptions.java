package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.filter.Fields;
import io.khlong.internal.filter.FilterIndex;
import io.khlong.internal.filter.FilterPolicy;
import io.khlong.internal.filter.FilterRun;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.mobile.DeviceArn;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.SubscriptionSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A topic's subscriptions, all in memory, with the indexes that keep each operation's cost flat. */
final class Subscriptions {
    private static final int LAPSES_PER_TURN = 256;

    private record Target(Protocol protocol, String endpoint) {
        static Target of(SubscriptionSettings settings) {
            return new Target(settings.protocol(), settings.endpoint());
        }
    }

    final LastFailures lastFailures;

    private final Arn topic;
    private final Key space;
    private final Map<UUID, Subscription> byId = new LinkedHashMap<>();

    /** These two leave out the unsubscribed. */
    private final NavigableMap<Long, Subscription> listed = new TreeMap<>();

    private final Map<Target, Subscription> byTarget = new HashMap<>();
    private final NavigableSet<Subscription> byLapse = new TreeSet<>(
            Comparator.<Subscription>comparingLong(each -> each.lapsesAt).thenComparingLong(each -> each.ordinal));

    /** These three hold the confirmed. */
    private final Set<Subscription> unfiltered = new LinkedHashSet<>();

    private final FilterIndex<Subscription> byAttributes = new FilterIndex<>();
    private final FilterIndex<Subscription> byBody = new FilterIndex<>();
    private final Set<Subscription> unsaved = new LinkedHashSet<>();
    private final Map<Subscription.State, Integer> counts = new EnumMap<>(Subscription.State.class);
    private int filtered;
    private long nextOrdinal;
    private long revision;
    private long residentBytes;

    Subscriptions(Arn topic, Key space, LastFailures lastFailures) {
        this.lastFailures = lastFailures;
        this.topic = topic;
        this.space = space;
    }

    void restore(StoreReader store) {
        store.forEach(space, row -> index(Subscription.decode(row.value())));
        Map<Long, Subscription> byOrdinal = new HashMap<>();
        byId.values().forEach(each -> byOrdinal.put(each.ordinal, each));
        lastFailures.restore(store, byOrdinal::get);
    }

    Collection<Subscription> all() {
        return byId.values();
    }

    /** Those that are pending or confirmed, in the order of their ordinals. */
    NavigableMap<Long, Subscription> listed() {
        return listed;
    }

    /** In any state. */
    @Nullable
    Subscription find(UUID id) {
        return byId.get(id);
    }

    @Nullable
    Subscription findSameTarget(SubscriptionSettings settings) {
        return byTarget.get(Target.of(settings));
    }

    int count(Subscription.State state) {
        return counts.getOrDefault(state, 0);
    }

    long residentBytes() {
        return residentBytes + lastFailures.residentBytes();
    }

    int filteredCount() {
        return filtered;
    }

    long nextOrdinal() {
        return nextOrdinal;
    }

    /** Rises with each new or changed subscription. */
    long revision() {
        return revision;
    }

    void add(Subscription subscription) {
        subscription.revision = ++revision;
        index(subscription);
        unsaved.add(subscription);
    }

    void change(Subscription subscription, Runnable change) {
        unindex(subscription);
        change.run();
        subscription.route = null;
        add(subscription);
    }

    /** For a change that no index depends on. */
    void touch(Subscription subscription) {
        unsaved.add(subscription);
    }

    void remove(Writes writes, Subscription subscription) {
        unindex(subscription);
        unsaved.remove(subscription);
        lastFailures.remove(writes, subscription);
        writes.delete(space.number(subscription.ordinal));
        listingOf(subscription).remove(writes, nameInListing(subscription));
    }

    void failed(DeliveryFailure failure) {
        Subscription subscription = byId.get(failure.subscriptionId());
        if (subscription != null) {
            lastFailures.failed(subscription, failure);
        }
    }

    void succeeded(DeliverySuccess success) {
        Subscription subscription = lastFailures.isEmpty() ? null : byId.get(success.subscriptionId());
        if (subscription != null) {
            lastFailures.succeeded(subscription);
        }
    }

    /** For a topic that is being deleted with all that it stores. */
    void unlistAll(Writes writes) {
        byId.values().forEach(subscription -> listingOf(subscription).remove(writes, nameInListing(subscription)));
    }

    /** The confirmed subscriptions whose filters pass a message, by the text that each is to get. */
    Map<String, List<Subscription>> matching(Draft draft, long now, FilterRun run) {
        Map<String, List<Subscription>> byVariant = new LinkedHashMap<>(2);
        Consumer<Subscription> take = subscription -> {
            if (subscription.takesMessagesAt(now)) {
                byVariant
                        .computeIfAbsent(variantOf(draft, subscription), absent -> new ArrayList<>())
                        .add(subscription);
            }
        };
        unfiltered.forEach(take);
        if (!byAttributes.isEmpty()) {
            byAttributes
                    .matching(Fields.ofAttributes(draft.content().attributes()), run)
                    .forEach(take);
        }
        if (!byBody.isEmpty()) {
            for (String variant : draft.variants().isEmpty()
                    ? Set.of(Draft.DEFAULT)
                    : draft.variants().keySet()) {
                byBody.matching(Fields.ofBody(draft.contentOf(variant).body()), run).stream()
                        .filter(subscription -> variantOf(draft, subscription).equals(variant))
                        .forEach(take);
            }
        }
        return byVariant;
    }

    static String variantOf(Draft draft, Subscription subscription) {
        if (draft.variants().isEmpty()) {
            return Draft.DEFAULT;
        }
        SubscriptionSettings settings = subscription.settings;
        return draft.variantFor(
                settings.protocol() == Protocol.APPLICATION
                        ? DeviceArn.parse("Endpoint", settings.endpoint()).platform()
                        : settings.protocol().wireName());
    }

    long nextLapseAt() {
        return byLapse.isEmpty() ? Machine.NEVER : byLapse.first().lapsesAt;
    }

    List<Subscription> lapsedBy(long now) {
        return byLapse.stream()
                .takeWhile(each -> each.lapsesAt <= now)
                .limit(LAPSES_PER_TURN)
                .toList();
    }

    void save(Writes writes) {
        for (Subscription subscription : unsaved) {
            writes.put(space.number(subscription.ordinal), subscription.encode());
            if (subscription.state == Subscription.State.UNSUBSCRIBED) {
                listingOf(subscription).remove(writes, nameInListing(subscription));
            } else {
                listingOf(subscription)
                        .put(
                                writes,
                                nameInListing(subscription),
                                subscription.listing(topic).encode());
            }
        }
        unsaved.clear();
        lastFailures.save(writes);
    }

    private NameIndex listingOf(Subscription subscription) {
        return Topics.subscriptions(subscription.owner, topic.region());
    }

    private String nameInListing(Subscription subscription) {
        return topic.resource() + ":" + subscription.id;
    }

    private void index(Subscription subscription) {
        FilterPolicy filter = subscription.settings.filter();
        byId.put(subscription.id, subscription);
        residentBytes += Subscription.footprintOf(subscription.settings);
        nextOrdinal = Math.max(nextOrdinal, subscription.ordinal + 1);
        counts.merge(subscription.state, 1, Integer::sum);
        if (subscription.lapsesAt != Machine.NEVER) {
            byLapse.add(subscription);
        }
        if (subscription.state != Subscription.State.UNSUBSCRIBED) {
            listed.put(subscription.ordinal, subscription);
            byTarget.put(Target.of(subscription.settings), subscription);
            filtered += filter == null ? 0 : 1;
        }
        if (subscription.state == Subscription.State.CONFIRMED) {
            if (filter == null) {
                unfiltered.add(subscription);
            } else {
                (subscription.settings.filtersBody() ? byBody : byAttributes).add(subscription, filter);
            }
        }
    }

    private void unindex(Subscription subscription) {
        byId.remove(subscription.id);
        residentBytes -= Subscription.footprintOf(subscription.settings);
        counts.merge(subscription.state, -1, Integer::sum);
        byLapse.remove(subscription);
        if (listed.remove(subscription.ordinal) != null) {
            byTarget.remove(Target.of(subscription.settings));
            filtered -= subscription.settings.filter() == null ? 0 : 1;
        }
        unfiltered.remove(subscription);
        byAttributes.remove(subscription);
        byBody.remove(subscription);
    }
}
