package io.khlong.internal.console.api;

import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceSummary;
import java.util.List;
import java.util.Map;

/**
 * The resources of one account and region, and how they connect. However many there are, it holds a few hundred: those
 * that a search finds, the busiest first, and their neighbours.
 *
 * @param found the ids of the nodes that the search found
 * @param matches how many it found in all
 * @param complete false if there are too many resources to ask them all
 */
record Overview(
        long now,
        List<ResourceSummary> nodes,
        List<String> found,
        int matches,
        List<ResourceLink> links,
        Map<String, Totals> totals,
        List<SetAside> setAside,
        boolean complete) {
    /** A resource that cannot be loaded, and so has no node. */
    record SetAside(String id, String kind, String name, String explanation) {}

    /** How many resources of a kind there are, and the sums of their numbers. Of ages it has the highest. */
    record Totals(int count, Map<String, Long> numbers) {}
}
