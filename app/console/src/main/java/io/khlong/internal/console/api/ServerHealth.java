package io.khlong.internal.console.api;

import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.memory.MemoryPool;
import io.khlong.internal.engine.runtime.CommitLatency;
import io.khlong.internal.engine.runtime.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The memory and disk of the node that answers.
 *
 * @param pools the parts of the memory budget
 * @param disk null if the store has no disk of its own
 */
record ServerHealth(
        boolean clustered,
        long heapUsedBytes,
        long heapMaxBytes,
        List<Pool> pools,
        ServerRoutes.@Nullable Disk disk,
        long diskRefusals,
        long commits,
        long commitMicros) {
    record Pool(String use, long usedBytes, long limitBytes, long waiters) {}

    static ServerHealth of(Engine engine) {
        MemoryBudget budget = engine.memory();
        List<Pool> pools = new ArrayList<>();
        pools.add(new Pool("resources", budget.residentBytes(), budget.residentLimitBytes(), 0));
        for (MemoryBudget.Use use : MemoryBudget.Use.values()) {
            MemoryPool pool = budget.pool(use);
            pools.add(
                    new Pool(use.name().toLowerCase(Locale.ROOT), pool.usedBytes(), pool.limitBytes(), pool.waiters()));
        }
        Runtime runtime = Runtime.getRuntime();
        CommitLatency latency = engine.commitLatency();
        return new ServerHealth(
                !engine.members().isEmpty(),
                runtime.totalMemory() - runtime.freeMemory(),
                runtime.maxMemory(),
                pools,
                ServerRoutes.Disk.of(engine.space()),
                engine.spaceRefusals(),
                latency.counts().stream().mapToLong(Long::longValue).sum(),
                latency.totalMicros());
    }
}
