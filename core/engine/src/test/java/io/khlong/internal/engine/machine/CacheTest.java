package io.khlong.internal.engine.machine;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.simulation.Workbench;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CacheTest {
    private final Cache cache = new Cache(800);
    private final List<String> evicted = new ArrayList<>();

    @Test
    void spentItemsGetAnEighthAndGoFirst() {
        Cache.Item readAgain = item("read again");
        cache.use(item("old"), 300);
        cache.useSpent(readAgain, 100);
        cache.useSpent(item("spent early"), 100);
        cache.useSpent(item("spent late"), 100);
        cache.use(readAgain, 100);

        cache.shrinkToCapacity();
        assertThat(evicted).containsExactly("spent early");

        cache.use(item("new"), 450);
        cache.shrinkToCapacity();
        assertThat(evicted).containsExactly("spent early", "spent late", "old");
    }

    @Test
    void onlyCostlyItemsPushOutCostlyOnes() {
        cache.useCostly(item("costly"), 500);
        cache.use(item("ordinary"), 400);

        cache.shrinkToCapacity();
        assertThat(evicted).containsExactly("ordinary");

        cache.useCostly(item("too large"), 900);
        cache.shrinkToCapacity();
        assertThat(evicted).containsExactly("ordinary", "costly");
    }

    @Test
    void aChunkThatIsReadBeforeItIsSavedIsSpent() {
        Simulation simulation = new Simulation(1, 2 << 20, Workbench.KIND);
        Address bench = Workbench.at("bench");
        for (int n = 0; n < 20; n++) {
            simulation.call(bench, Workbench.doing((machine, turn) -> {
                long sequence = machine.log.append(new byte[20_000]);
                machine.log.read(turn, sequence, sequence + 1, Long.MAX_VALUE);
            }));
        }
        int reads = simulation.store().reads();

        simulation.call(bench, Workbench.doing((machine, turn) -> machine.log.get(turn, 19)));
        assertThat(simulation.store().reads()).isEqualTo(reads);
        simulation.call(bench, Workbench.doing((machine, turn) -> machine.log.get(turn, 0)));
        assertThat(simulation.store().reads()).isGreaterThan(reads);
    }

    private Cache.Item item(String name) {
        return new Cache.Item() {
            @Override
            protected void evict() {
                evicted.add(name);
            }
        };
    }
}
