package io.khlong.internal.console.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What the map draws: the resources that a search finds, their neighbours, and every link between them. However many
 * they are, it has about a hundred nodes, because those that play the same part are folded into crowds.
 *
 * @param matches how many resources the search found
 */
record ResourceMap(
        long now,
        List<ResourceSummary> nodes,
        List<Crowd> crowds,
        List<ResourceLink> links,
        int matches,
        Map<String, Overview.Totals> totals,
        List<Overview.SetAside> setAside,
        boolean complete) {
    private static final int MAX_PINNED = 12;
    private static final int MAX_LISTED = 100;

    /**
     * One node for many.
     *
     * @param kind as {@link Inventory#kindOf}
     * @param prefix what all their names start with
     * @param numbers the sums of theirs
     */
    record Crowd(String id, String kind, int size, long troubled, String prefix, Map<String, Long> numbers) {}

    /** The busiest of a crowd's members that a search finds, with their dead-letter links. */
    record Members(List<String> ids, int matches, List<ResourceSummary> nodes, List<ResourceLink> links) {}

    private record Selection(int matches, Set<String> ids, List<ResourceLink> links, Crowds crowds) {}

    static ResourceMap of(Inventory inventory, Predicate<String> wanted) {
        Selection selection = select(inventory, wanted);
        Map<String, String> crowdOf = new HashMap<>();
        List<Crowd> crowds = new ArrayList<>();
        selection.crowds.fold().forEach((id, members) -> {
            members.forEach(member -> crowdOf.put(member, id));
            crowds.add(describe(id, inventory.kindOf(members.get(0)), members, inventory));
        });
        Map<List<?>, ResourceLink> links = new LinkedHashMap<>();
        for (ResourceLink link : selection.links) {
            String from = crowdOf.getOrDefault(link.from(), link.from());
            String to = crowdOf.getOrDefault(link.to(), link.to());
            links.merge(
                    List.of(from, to, link.type() == ResourceLink.Type.DEAD_LETTER),
                    new ResourceLink(from, to, link.type(), link.note(), link.count()),
                    ResourceMap::joined);
        }
        return new ResourceMap(
                inventory.now(),
                inventory.nodesOf(selection.ids.stream()
                        .filter(id -> !crowdOf.containsKey(id))
                        .toList()),
                crowds,
                List.copyOf(links.values()),
                selection.matches,
                inventory.totals,
                inventory.setAside(),
                inventory.complete);
    }

    static Members membersOf(String crowd, Inventory inventory, Predicate<String> wanted, Predicate<String> within) {
        List<String> members = select(inventory, wanted).crowds.fold().get(crowd);
        if (members == null) {
            throw AdminReplies.NOT_FOUND.because("The map has changed, and no longer has this group.");
        }
        List<String> found = members.stream()
                .filter(id -> within.test(inventory.nameOf(id)))
                .sorted(Comparator.comparing(inventory.byId::get, Comparator.nullsLast(Inventory.Item.BUSIEST_FIRST)))
                .toList();
        Set<String> listed = new LinkedHashSet<>(found.subList(0, Math.min(MAX_LISTED, found.size())));
        return new Members(
                List.copyOf(listed),
                found.size(),
                inventory.nodesOf(listed),
                inventory.links.stream()
                        .filter(link -> link.type() == ResourceLink.Type.DEAD_LETTER && listed.contains(link.from()))
                        .limit(MAX_LISTED)
                        .toList());
    }

    private static Selection select(Inventory inventory, Predicate<String> wanted) {
        Set<String> found = inventory.byId.values().stream()
                .filter(item -> item.is(wanted))
                .map(Inventory.Item::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Set<String> ids = new LinkedHashSet<>(found);
        for (ResourceLink link : inventory.links) {
            if (found.contains(link.from()) || found.contains(link.to())) {
                ids.addAll(List.of(link.from(), link.to()));
            }
        }
        // A neighbour that is drawn without its dead-letter queue would seem to have none.
        Map<String, List<String>> deadEnds = inventory.links.stream()
                .filter(link -> link.type() == ResourceLink.Type.DEAD_LETTER)
                .collect(Collectors.groupingBy(
                        ResourceLink::from, Collectors.mapping(ResourceLink::to, Collectors.toList())));
        for (List<String> added = List.copyOf(ids); !added.isEmpty(); ) {
            added = added.stream()
                    .flatMap(id -> deadEnds.getOrDefault(id, List.of()).stream())
                    .filter(id -> !ids.contains(id))
                    .toList();
            ids.addAll(added);
        }
        List<ResourceLink> links = inventory.links.stream()
                .filter(link -> ids.contains(link.from()) && ids.contains(link.to()))
                .toList();
        return new Selection(
                found.size(),
                ids,
                links,
                new Crowds(inventory, ids, links, found.size() <= MAX_PINNED ? found : Set.of()));
    }

    private static Crowd describe(String id, String kind, List<String> members, Inventory inventory) {
        Map<String, Long> numbers = new HashMap<>();
        long troubled = 0;
        for (ResourceSummary node : inventory.nodesOf(members)) {
            node.numbers().forEach((key, value) -> numbers.merge(key, value, Long::sum));
            troubled += node.trouble() == null ? 0 : 1;
        }
        String prefix = members.stream()
                .map(inventory::nameOf)
                .reduce(ResourceMap::commonStart)
                .orElse("");
        return new Crowd(id, kind, members.size(), troubled, prefix, numbers);
    }

    private static String commonStart(String one, String other) {
        int length = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return length < 0 ? one : one.substring(0, length);
    }

    /** One link for two with the same ends. A failure of either shows. */
    private static ResourceLink joined(ResourceLink one, ResourceLink other) {
        return new ResourceLink(
                one.from(),
                one.to(),
                other.type() == ResourceLink.Type.FAILING || one.type() == ResourceLink.Type.PENDING
                        ? other.type()
                        : one.type(),
                one.note().equals(other.note()) ? one.note() : "",
                one.count() == null
                        ? other.count()
                        : Long.valueOf(one.count() + requireNonNullElse(other.count(), 0L)));
    }
}
