package io.khlong.internal.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.plugin.console.ResourceLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Folds the nodes of a graph that play the same part into crowds, until few enough are left to draw. No link is lost:
 * each joins the crowds that its ends are in.
 */
final class Crowds {
    private static final int MAX_DRAWN = 60;

    /** A node with this many links tells its neighbours apart from others that are like them. */
    private static final int HUB_LINKS = 9;

    private static final int FEWEST_LINKED = 9;

    /** Nodes without links are drawn side by side, so more of them fit. */
    private static final int FEWEST_UNLINKED = 25;

    private static final int FEWEST_IF_CRAMPED = 3;

    /** A member that differs from its crowd is drawn by itself, if no more than this many do. */
    private static final int MAX_STANDING_OUT = 3;

    /** A link as one of its ends sees it. */
    private record End(boolean outgoing, ResourceLink.Type type, String other) {}

    private final Inventory inventory;
    private final Set<String> pinned;
    private final Map<String, List<End>> ends = new LinkedHashMap<>();

    /** A pinned node is never folded. */
    Crowds(Inventory inventory, Set<String> ids, List<ResourceLink> links, Set<String> pinned) {
        this.inventory = inventory;
        this.pinned = pinned;
        ids.forEach(id -> ends.put(id, new ArrayList<>(0)));
        for (ResourceLink link : links) {
            endsOf(link.from()).add(new End(true, link.type(), link.to()));
            endsOf(link.to()).add(new End(false, link.type(), link.from()));
        }
    }

    /** The members of each crowd, by an id that stays the same for as long as the part that they play does. */
    Map<String, List<String>> fold() {
        Map<String, String> kinds = keys(inventory::kindOf);
        Map<String, String> roles = refined(kinds, kinds);
        Map<String, String> places = roles;
        // Two rounds reach the dead-letter queues of a topic's queues.
        for (int round = 0; round < 2; round++) {
            Map<String, String> before = places;
            places = refined(roles, keys(id -> endsOf(id).size() >= HUB_LINKS ? id : requireNonNull(before.get(id))));
        }
        Map<String, String> place = places;
        List<Supplier<Map<String, List<String>>>> finestFirst = List.of(
                () -> crowdsOf(place, FEWEST_LINKED),
                () -> crowdsOf(place, FEWEST_IF_CRAMPED),
                () -> crowdsOf(roles, FEWEST_IF_CRAMPED));
        return finestFirst.stream()
                .map(Supplier::get)
                .filter(crowds -> linkedNodesLeftBy(crowds) <= MAX_DRAWN)
                .findFirst()
                .orElseGet(() -> crowdsOf(keys(id -> inventory.kindOf(id) + (takesDeadLetters(id) ? " dead" : "")), 2));
    }

    private boolean takesDeadLetters(String id) {
        return endsOf(id).stream().anyMatch(end -> !end.outgoing() && end.type() == ResourceLink.Type.DEAD_LETTER);
    }

    private List<End> endsOf(String id) {
        return requireNonNull(ends.get(id));
    }

    private Map<String, String> keys(Function<String, String> keyOf) {
        return ends.keySet().stream().collect(Collectors.toMap(id -> id, keyOf));
    }

    /** Tells nodes with one key apart by the keys of their neighbours. */
    private Map<String, String> refined(Map<String, String> own, Map<String, String> ofNeighbours) {
        Map<String, String> digests = new HashMap<>();
        return keys(id -> {
            Set<String> around = new TreeSet<>();
            endsOf(id)
                    .forEach(
                            end -> around.add(end.outgoing() + " " + end.type() + " " + ofNeighbours.get(end.other())));
            return digests.computeIfAbsent(
                    own.get(id) + around, text -> Digests.hex(Digests.md5(text.getBytes(UTF_8))));
        });
    }

    private Map<String, List<String>> crowdsOf(Map<String, String> keys, int fewest) {
        Map<String, List<String>> crowds = ends.keySet().stream()
                .filter(id -> !pinned.contains(id))
                .collect(Collectors.groupingBy(
                        id -> "crowd:" + keys.get(id), TreeMap::new, Collectors.toCollection(ArrayList::new)));
        crowds.values()
                .removeIf(members -> members.size()
                        < (members.stream().allMatch(id -> endsOf(id).isEmpty()) ? FEWEST_UNLINKED : fewest));
        for (List<String> members : crowds.values()) {
            if (members.size() >= FEWEST_LINKED) {
                removeIfRare(members, Inventory.Item::troubled);
                removeIfRare(members, item -> item.backlog() > 0);
            }
        }
        return crowds;
    }

    private void removeIfRare(List<String> members, Predicate<Inventory.Item> standsOut) {
        List<String> found = members.stream()
                .map(inventory.byId::get)
                .filter(item -> item != null && standsOut.test(item))
                .map(Inventory.Item::id)
                .limit(MAX_STANDING_OUT + 1)
                .toList();
        if (found.size() <= MAX_STANDING_OUT) {
            members.removeAll(found);
        }
    }

    private long linkedNodesLeftBy(Map<String, List<String>> crowds) {
        return ends.values().stream().filter(own -> !own.isEmpty()).count()
                - crowds.values().stream()
                        .filter(members -> !endsOf(members.get(0)).isEmpty())
                        .mapToLong(members -> members.size() - 1L)
                        .sum();
    }
}
