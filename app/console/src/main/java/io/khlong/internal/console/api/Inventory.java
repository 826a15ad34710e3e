package io.khlong.internal.console.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceParts;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.StatusCollector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All the resources of one account and region, and their links. The steps that fill it follow one another, each off the event loops. */
final class Inventory {
    private static final int MAX_ASKED_PER_KIND = 20_000;
    private static final int MAX_SET_ASIDE = 200;
    private static final int NAMES_PER_READ = 5_000;

    /** A node is made only for the few that are shown. */
    record Item(
            String id,
            String kind,
            String name,
            @Nullable String title,
            long backlog,
            long traffic,
            boolean troubled,
            Supplier<ResourceSummary> node) {
        static final Comparator<Item> BUSIEST_FIRST = Comparator.comparing(Item::troubled)
                .thenComparingLong(Item::backlog)
                .thenComparingLong(Item::traffic)
                .reversed();

        boolean is(Predicate<String> wanted) {
            return wanted.test(name) || (title != null && wanted.test(title));
        }
    }

    final Map<String, Item> byId = new LinkedHashMap<>();
    final List<ResourceLink> links = new ArrayList<>();
    final Map<String, Overview.Totals> totals = new LinkedHashMap<>();

    /** False if there are too many resources to ask them all. */
    boolean complete = true;

    private final Queue<Overview.SetAside> setAside = new ConcurrentLinkedQueue<>();
    private final NavigableMap<String, String> givers = new TreeMap<>();
    private final StatusCollector statuses;
    private final String account;
    private final String region;

    Inventory(StatusCollector statuses, String account, String region) {
        this.statuses = statuses;
        this.account = account;
        this.region = region;
    }

    /** Those with a wanted name are asked however many others there are. */
    CompletableFuture<Inventory> fill(List<ResourceKind<?>> kinds, WantedNames wanted) {
        CompletableFuture<Void> steps = CompletableFuture.allOf();
        for (ResourceKind<?> kind : kinds) {
            steps = steps.thenCompose(done -> add(kind, wanted));
        }
        return steps.thenApply(done -> {
            linkGivers();
            return this;
        });
    }

    long now() {
        return statuses.engine().now();
    }

    List<Overview.SetAside> setAside() {
        return setAside.stream().limit(MAX_SET_ASIDE).toList();
    }

    List<Item> busiest(Predicate<String> wanted) {
        return byId.values().stream()
                .filter(item -> item.is(wanted))
                .sorted(Item.BUSIEST_FIRST)
                .toList();
    }

    /** Also of a resource that is set aside. It is empty if there is no such resource. */
    String idOf(String kind, String name) {
        return byId.values().stream()
                .filter(item -> item.kind().equals(kind) && item.name().equals(name))
                .map(Item::id)
                .findAny()
                .orElseGet(() -> setAside.stream()
                        .filter(each -> each.kind().equals(kind) && each.name().equals(name))
                        .map(Overview.SetAside::id)
                        .findAny()
                        .orElse(""));
    }

    /** A resource's kind, or else the start of the id of something that is outside or missing. */
    String kindOf(String id) {
        Item item = byId.get(id);
        if (item != null) {
            return item.kind();
        }
        Arn arn = Arn.parse(id);
        return arn == null ? id.split(":", 2)[0] + ":" : "arn:" + arn.service();
    }

    String nameOf(String id) {
        Item item = byId.get(id);
        if (item != null) {
            return requireNonNullElse(item.title(), item.name());
        }
        Arn arn = Arn.parse(id);
        return arn == null ? id.substring(id.indexOf(':') + 1) : arn.resource();
    }

    /** Leaves out the ids of things that are outside, or do not exist. */
    List<ResourceSummary> nodesOf(Collection<String> ids) {
        return ids.stream()
                .map(byId::get)
                .filter(Objects::nonNull)
                .map(item -> item.node().get())
                .toList();
    }

    private <S> CompletableFuture<Void> add(ResourceKind<S> kind, WantedNames wanted) {
        return statuses.engine()
                .read(store -> addressesOf(kind, wanted, store))
                .thenCompose(addresses -> statuses.take(
                        addresses,
                        kind.status(true),
                        (address, explanation) -> setAside.add(
                                new Overview.SetAside(kind.arn(address), kind.name(), address.name(), explanation))))
                .thenCompose(entries -> MoreLinks.addTo(entries, kind, wanted, statuses))
                .thenComposeAsync(
                        entries -> {
                            add(kind, entries);
                            CompletableFuture<Void> steps = CompletableFuture.allOf();
                            for (ResourceParts<S> parts : kind.parts()) {
                                steps = steps.thenCompose(done -> parts.of(statuses, entries))
                                        .thenAccept(found -> addParts(parts.name(), found));
                            }
                            return steps;
                        },
                        statuses.background());
    }

    private List<Address> addressesOf(ResourceKind<?> kind, Predicate<String> wanted, StoreReader store) {
        List<Address> addresses = new ArrayList<>();
        int unwanted = 0;
        int found = 0;
        for (String after = null; ; ) {
            NameIndex.Page page = kind.index(account, region).page(store, "", after, NAMES_PER_READ);
            for (NameIndex.Item item : page.items()) {
                after = item.name();
                if ((wanted.test(after) ? found++ : unwanted++) < MAX_ASKED_PER_KIND) {
                    addresses.add(kind.address(account, region, after));
                } else {
                    complete = false;
                }
            }
            if (!page.hasMore()) {
                return addresses;
            }
        }
    }

    private <S> void add(ResourceKind<S> kind, List<StatusCollector.Entry<S>> entries) {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (StatusCollector.Entry<S> entry : entries) {
            S status = entry.status();
            long backlog = 0;
            long traffic = 0;
            for (Measure<S> measure : kind.measures()) {
                long value = requireNonNullElse(measure.value().apply(status), 0L);
                sums.merge(measure.key(), value, measure.type() == Measure.Type.AGE ? Long::max : Long::sum);
                backlog += measure.type() == Measure.Type.GAUGE ? value : 0;
                traffic += measure.type() == Measure.Type.COUNTER ? value : 0;
            }
            Address address = entry.address();
            String id = kind.arn(address);
            byId.put(
                    id,
                    new Item(
                            id,
                            kind.name(),
                            address.name(),
                            kind.title(status),
                            backlog,
                            traffic,
                            kind.trouble(status) != null,
                            () -> ResourceSummary.of(kind, address, status)));
            links.addAll(kind.links(address, status));
            String prefix = kind.numberPrefix(status);
            if (prefix != null) {
                givers.put(ResourceLink.giverOf(prefix), id);
            }
        }
        totals.put(kind.name(), new Overview.Totals(entries.size(), sums));
    }

    /** Finds the resources that links know only by a number. A link whose number is from none here is dropped. */
    private void linkGivers() {
        Set<ResourceLink> found = new LinkedHashSet<>();
        for (ResourceLink link : links) {
            Map.Entry<String, String> giver = link.isFromGiver() ? givers.floorEntry(link.from()) : null;
            if (giver != null && link.from().startsWith(giver.getKey())) {
                found.add(new ResourceLink(giver.getValue(), link.to(), link.type(), link.note(), link.count()));
            }
        }
        links.removeIf(ResourceLink::isFromGiver);
        links.addAll(found);
    }

    private void addParts(String kind, List<ResourceParts.Part> parts) {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (ResourceParts.Part part : parts) {
            ResourceSummary node = part.node();
            node.numbers().forEach((key, value) -> sums.merge(key, value, Long::sum));
            byId.put(node.id(), new Item(node.id(), kind, node.name(), null, part.backlog(), 0, false, () -> node));
            links.add(part.link());
        }
        totals.put(kind, new Overview.Totals(parts.size(), sums));
    }
}
