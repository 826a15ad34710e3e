package io.khlong.internal.console.api;

import io.khlong.internal.plugin.console.ResourceLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Who would miss a resource.
 *
 * @param numbers its own, or none if it is missing or set aside
 */
record Neighbours(Map<String, Long> numbers, List<Group> groups) {
    private static final int MAX_NAMED = 5;

    enum Role {
        SENDER,
        DEAD_LETTER_SENDER,
        READER
    }

    /** The kind is as {@link Inventory#kindOf}, and only the first few are named. */
    record Group(Role role, String kind, int size, List<String> names) {}

    static Neighbours of(Inventory inventory, String kind, String name) {
        String id = inventory.idOf(kind, name);
        Map<Role, Set<String>> ends = new TreeMap<>();
        for (ResourceLink link : inventory.links) {
            boolean dead = link.type() == ResourceLink.Type.DEAD_LETTER;
            if (link.to().equals(id)) {
                ends.computeIfAbsent(dead ? Role.DEAD_LETTER_SENDER : Role.SENDER, role -> new TreeSet<>())
                        .add(link.from());
            } else if (link.from().equals(id) && !dead) {
                ends.computeIfAbsent(Role.READER, role -> new TreeSet<>()).add(link.to());
            }
        }
        List<Group> groups = new ArrayList<>();
        ends.forEach((role, ids) -> ids.stream()
                .collect(Collectors.groupingBy(inventory::kindOf, TreeMap::new, Collectors.toList()))
                .forEach((theirKind, members) -> groups.add(new Group(
                        role,
                        theirKind,
                        members.size(),
                        members.stream().limit(MAX_NAMED).map(inventory::nameOf).toList()))));
        Inventory.Item item = inventory.byId.get(id);
        return new Neighbours(item == null ? Map.of() : item.node().get().numbers(), groups);
    }
}
