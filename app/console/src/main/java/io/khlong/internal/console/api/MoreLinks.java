package io.khlong.internal.console.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.StatusCollector.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Asks again those resources whose status had no room for all their links. They share one allowance. */
final class MoreLinks {
    private static final int ALLOWANCE = 5_000;

    private MoreLinks() {}

    /** A resource that is not itself wanted is asked only for the links that may lead to one that is. */
    static <S> CompletableFuture<List<Entry<S>>> addTo(
            List<Entry<S>> entries, ResourceKind<S> kind, WantedNames wanted, StatusCollector statuses) {
        List<Entry<S>> cut = entries.stream()
                .filter(entry -> kind.linksLeftOut(entry.status()) > 0)
                .toList();
        int share = shareOf(cut.stream()
                .mapToInt(entry -> kind.linksLeftOut(entry.status()))
                .sorted()
                .toArray());
        Map<String, List<Address>> byText = cut.stream()
                .map(Entry::address)
                .collect(Collectors.groupingBy(address -> wanted.test(address.name()) ? "" : wanted.text()));
        CompletableFuture<List<Entry<S>>> all = completedFuture(entries);
        for (Map.Entry<String, List<Address>> group : byText.entrySet()) {
            all = all.thenCombine(
                    statuses.take(group.getValue(), kind.statusWithMoreLinks(share, group.getKey())),
                    MoreLinks::replaced);
        }
        return all;
    }

    /** The most that each may have. What those with small needs leave goes to the others. */
    private static int shareOf(int[] ascendingNeeds) {
        int left = ALLOWANCE;
        for (int i = 0; i < ascendingNeeds.length; i++) {
            int share = left / (ascendingNeeds.length - i);
            if (ascendingNeeds[i] >= share || i == ascendingNeeds.length - 1) {
                return Math.min(share, ascendingNeeds[i]);
            }
            left -= ascendingNeeds[i];
        }
        return 0;
    }

    private static <S> List<Entry<S>> replaced(List<Entry<S>> entries, List<Entry<S>> fuller) {
        Map<Address, Entry<S>> byAddress = new HashMap<>();
        fuller.forEach(entry -> byAddress.put(entry.address(), entry));
        return entries.stream()
                .map(entry -> byAddress.getOrDefault(entry.address(), entry))
                .toList();
    }
}
