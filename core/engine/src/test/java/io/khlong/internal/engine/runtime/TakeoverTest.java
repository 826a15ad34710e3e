package io.khlong.internal.engine.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.simulation.FaultyStore;
import io.khlong.internal.engine.simulation.Scheduler;
import io.khlong.internal.engine.simulation.SimulatedProcess;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.engine.simulation.Workbench;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TakeoverTest {
    private final Scheduler scheduler = new Scheduler(1);
    private final FaultyStore store = new FaultyStore();

    @Test
    void machinesOfOnePartitionAreRestoredWholeInAFewReads() {
        List<Address> benches = IntStream.iterate(0, n -> n + 1)
                .mapToObj(n -> Workbench.at("bench" + n))
                .filter(address -> address.partition() == 0)
                .limit(100)
                .toList();
        Engine former = owner();
        for (Address bench : benches) {
            scheduler.await(former.submitHere(
                    bench,
                    Workbench.doing((machine, turn) ->
                            machine.window.put(turn, "name", bench.name().getBytes(UTF_8))),
                    0));
        }
        int reads = store.reads();

        Engine next = owner();

        assertThat(store.reads() - reads).isLessThan(15);
        for (Address bench : benches) {
            byte[] name = scheduler.await(next.submitHere(
                    bench,
                    Workbench.asking((machine, turn) ->
                            machine.window.getAll(turn, List.of("name")).get("name")),
                    0));
            assertThat(name).asString(UTF_8).isEqualTo(bench.name());
        }
    }

    @Test
    void aRangeTooLargeToFetchAheadIsReadWhole() {
        Key small = Key.of('S');
        Key large = Key.of('L');
        List<Write> rows = new ArrayList<>(List.of(new Write.Put(small.number(1), new byte[1])));
        IntStream.range(0, 2_000).forEach(n -> rows.add(new Write.Put(large.number(n), new byte[1])));
        store.commitOrThrow(new Section(0, store.claim(0), rows));
        Prefetch prefetch = new Prefetch(store);
        assertThat(count(prefetch, small) + count(prefetch, large)).isZero();
        assertThat(prefetch.takeGuessed()).isTrue();

        assertThat(prefetch.fetchWanted()).isTrue();

        assertThat(count(prefetch, small)).isOne();
        assertThat(prefetch.takeGuessed()).isFalse();
        assertThat(count(prefetch, large)).isZero();
        assertThat(prefetch.takeGuessed()).isTrue();
        assertThat(prefetch.fetchWanted()).isFalse();
        prefetch.stopGuessing();
        assertThat(count(prefetch, large)).isEqualTo(2_000);
    }

    private static int count(StoreReader reader, Key prefix) {
        List<Scan.Row> rows = new ArrayList<>();
        reader.forEach(prefix, rows::add);
        return rows.size();
    }

    private Engine owner() {
        Platform platform = new SimulatedProcess(scheduler).platform(() -> Simulation.START, Simulation.LARGE_CACHE);
        Engine engine = Engine.open(store, platform, List.of(Workbench.KIND));
        scheduler.await(engine.hold(BitSet.valueOf(new long[] {1}), Lease.FOR_EVER, 0));
        scheduler.await(engine.whenLoaded());
        return engine;
    }
}
