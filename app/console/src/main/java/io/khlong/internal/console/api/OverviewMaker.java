package io.khlong.internal.console.api;

import io.khlong.internal.plugin.console.ResourceLink;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Chooses what an {@link Overview} holds. */
final class OverviewMaker {
    private static final int MAX_FOUND_PER_KIND = 200;
    private static final int MAX_NEIGHBOURS = 200;
    private static final int MAX_LINKS = 2_000;

    private OverviewMaker() {}

    static Overview make(Inventory inventory, Predicate<String> wanted) {
        List<Inventory.Item> matches = inventory.busiest(wanted);
        Map<String, Integer> taken = new HashMap<>();
        Set<String> found = new LinkedHashSet<>();
        for (Inventory.Item match : matches) {
            if (taken.merge(match.kind(), 1, Integer::sum) <= MAX_FOUND_PER_KIND) {
                found.add(match.id());
            }
        }
        // Dead-letter links come first, since a list marks the queues at their ends.
        List<ResourceLink> links = inventory.links.stream()
                .sorted(Comparator.comparing(link -> link.type() != ResourceLink.Type.DEAD_LETTER))
                .toList();
        Set<String> shown = new LinkedHashSet<>(found);
        for (ResourceLink link : links) {
            if (shown.size() < found.size() + MAX_NEIGHBOURS
                    && (found.contains(link.from()) || found.contains(link.to()))) {
                shown.add(link.from());
                shown.add(link.to());
            }
        }
        return new Overview(
                inventory.now(),
                inventory.nodesOf(shown),
                List.copyOf(found),
                matches.size(),
                links.stream()
                        .filter(link -> shown.contains(link.from()) && shown.contains(link.to()))
                        .limit(MAX_LINKS)
                        .toList(),
                inventory.totals,
                inventory.setAside(),
                inventory.complete);
    }
}
