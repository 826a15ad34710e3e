package io.khlong.internal.tables.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.settings.Throughput;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A table with the keys {@code pk} and {@code sk}, on the engine's simulation. */
final class SimulatedTable {
    static final Address ADDRESS = Tables.address("000000000000", "us-east-1", "table");

    final Simulation simulation;

    SimulatedTable(long seed, long cacheBytes, ValueType sortType) {
        simulation = new Simulation(seed, cacheBytes, new Tables());
        call(new TableCommands.Create(keys("pk", "sk", sortType), change(List.of(), List.of()), Map.of()));
    }

    static KeySchema keys(String partition, String sort, ValueType sortType) {
        return new KeySchema(
                List.of(new KeySchema.Attribute(partition, ValueType.S), new KeySchema.Attribute(sort, sortType)));
    }

    static SettingsChange change(List<IndexSettings> created, List<String> deleted) {
        return new SettingsChange(true, Throughput.NONE, null, null, null, created, deleted, Map.of());
    }

    static Value text(String text) {
        return new Value.Text(text);
    }

    static Value number(long number) {
        return Numbers.of(BigDecimal.valueOf(number));
    }

    <R> R call(Command<TableMachine, R> command) {
        return simulation.call(ADDRESS, command);
    }

    <R> CompletableFuture<R> start(Command<TableMachine, R> command) {
        return simulation.engine().submit(ADDRESS, command);
    }

    void put(Map<String, Value> item) {
        call(ItemWrite.plain(ItemWrite.Kind.PUT, item));
    }

    TableInfo info() {
        return call(new TableCommands.Describe());
    }

    /** The whole range, a few items at a time. */
    List<Map<String, Value>> read(String index, ItemRange range, int itemsPerSlice) {
        ReadSlice.Selection selection =
                new ReadSlice.Selection(index, range, null, null, ReadSlice.Select.ALL_PROJECTED_ATTRIBUTES);
        List<Map<String, Value>> items = new ArrayList<>();
        Map<String, Value> after = null;
        do {
            ReadSlice.Found found = call(new ReadSlice(selection, after, itemsPerSlice, 1 << 20));
            assertThat(found.items()).hasSizeLessThanOrEqualTo(itemsPerSlice);
            found.items().forEach(item -> items.add(item.decode()));
            after = found.lastKey();
        } while (after != null);
        return items;
    }
}
