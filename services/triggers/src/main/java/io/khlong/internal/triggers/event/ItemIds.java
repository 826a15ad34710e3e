package io.khlong.internal.triggers.event;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records that a function was sent, by the ids with which it reports failures.
 *
 * @param indexes their places in the batch
 * @param groups for each, what it must stay in order with, or null
 */
public record ItemIds(List<Integer> indexes, List<String> ids, List<@Nullable String> groups) {
    /** The places of the failed records, and of those that must not overtake them. Null if an id is not of this batch. */
    public @Nullable List<Integer> toRetry(Set<String> failedIds) {
        Set<String> unknown = new HashSet<>(failedIds);
        Set<String> failedGroups = new HashSet<>();
        List<Integer> retried = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            String group = groups.get(i);
            unknown.remove(ids.get(i));
            if (failedIds.contains(ids.get(i)) || failedGroups.contains(group)) {
                retried.add(indexes.get(i));
                if (group != null) {
                    failedGroups.add(group);
                }
            }
        }
        return unknown.isEmpty() ? retried : null;
    }
}
