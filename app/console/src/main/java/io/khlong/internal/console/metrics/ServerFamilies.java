package io.khlong.internal.console.metrics;

import io.khlong.internal.console.requests.RequestCounts;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.runtime.AccountUsage;
import io.khlong.internal.engine.runtime.CommitLatency;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.Space;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The metrics of the node as a whole. */
final class ServerFamilies {
    private static final double MICROS_PER_SECOND = 1e6;

    private ServerFamilies() {}

    static Stream<MetricSnapshot> of(Engine engine, RequestCounts requests, boolean ready) {
        Family answered = new Family("requests", "Calls of the AWS APIs, by the HTTP status of the answer.");
        requests.snapshot()
                .forEach((key, count) -> answered.add(
                        Labels.of(
                                "service",
                                key.service(),
                                "operation",
                                key.operation(),
                                "status",
                                String.valueOf(key.status())),
                        count.doubleValue()));
        Runtime runtime = Runtime.getRuntime();
        Stream<MetricSnapshot> general = Stream.of(
                answered.asCounter(),
                commits(engine.commitLatency()),
                gauge("ready", "1 while the health check passes.", ready ? 1 : 0),
                gauge(
                        "heap_used_bytes",
                        "Java heap in use, garbage included.",
                        runtime.totalMemory() - runtime.freeMemory()),
                gauge("heap_max_bytes", "The most Java heap that may be used.", runtime.maxMemory()));
        return Stream.of(general, memory(engine.memory()), disk(engine)).flatMap(families -> families);
    }

    private static Stream<MetricSnapshot> memory(MemoryBudget budget) {
        Family used = new Family("memory_used_bytes", "What is drawn from each part of the memory budget.");
        Family limit = new Family("memory_limit_bytes", "The size of each part of the memory budget.");
        Family waiting = new Family("memory_waiters", "Resources whose work waits for that part.");
        used.add(Labels.of("use", "resources"), (double) budget.residentBytes());
        limit.add(Labels.of("use", "resources"), (double) budget.residentLimitBytes());
        for (MemoryBudget.Use use : MemoryBudget.Use.values()) {
            Labels labels = Labels.of("use", use.name().toLowerCase(Locale.ROOT));
            used.add(labels, (double) budget.pool(use).usedBytes());
            limit.add(labels, (double) budget.pool(use).limitBytes());
            waiting.add(labels, budget.pool(use).waiters());
        }
        return Stream.of(used.asGauge(), limit.asGauge(), waiting.asGauge());
    }

    private static Stream<MetricSnapshot> disk(Engine engine) {
        Space space = engine.space();
        if (space == null) {
            return Stream.empty();
        }
        return Stream.of(
                gauge("disk_used_bytes", "What the store holds.", space.usedBytes()),
                gauge("disk_free_bytes", "Free space on the store's disk.", space.freeBytes()),
                gauge("disk_reserve_bytes", "New data is refused while less than this is free.", space.reserveBytes()),
                new Family("disk_refusals", "Calls refused for lack of space.")
                        .add(Labels.EMPTY, (double) engine.spaceRefusals())
                        .asCounter());
    }

    static Stream<MetricSnapshot> accounts(AccountUsage usage, Predicate<String> shown) {
        Family stored =
                new Family("account_stored_bytes", "What counts against the account's storage limit, on all nodes.");
        Family limit = new Family("account_storage_limit_bytes", "The most that the account may store.");
        Family refusals = new Family("account_refusals", "Calls that one of the account's limits refused.");
        usage.limited().stream().filter(shown).forEach(account -> {
            AccountUsage.Storage storage = usage.storageOf(account);
            stored.add(Labels.of("account", account), (double) storage.usedBytes());
            limit.add(Labels.of("account", account), (double) storage.limitBytes());
        });
        usage.refusals().forEach((refused, count) -> {
            if (shown.test(refused.account())) {
                refusals.add(Labels.of("account", refused.account(), "limit", refused.limit()), count.doubleValue());
            }
        });
        return Stream.of(stored.asGauge(), limit.asGauge(), refusals.asCounter());
    }

    static MetricSnapshot setAside(List<Engine.Trouble> resources) {
        Family family =
                new Family("resource_set_aside", "1 for each resource that answers 503 because it cannot be loaded.");
        for (Engine.Trouble resource : resources) {
            Address address = resource.address();
            family.add(
                    Labels.of(
                            "account",
                            address.account(),
                            "region",
                            address.region(),
                            "kind",
                            address.kind(),
                            "name",
                            address.name()),
                    1);
        }
        return family.asGauge();
    }

    private static MetricSnapshot gauge(String name, String help, long value) {
        return new Family(name, help).add(Labels.EMPTY, (double) value).asGauge();
    }

    private static MetricSnapshot commits(CommitLatency latency) {
        List<Double> bounds = Stream.concat(
                        CommitLatency.BOUNDS_MICROS.stream().map(micros -> micros / MICROS_PER_SECOND),
                        Stream.of(Double.POSITIVE_INFINITY))
                .toList();
        return HistogramSnapshot.builder()
                .name(Family.PREFIX + "commit_duration_seconds")
                .help("Time that the store took to make a commit durable.")
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, latency.counts()))
                        .sum(latency.totalMicros() / MICROS_PER_SECOND)
                        .build())
                .build();
    }
}
