package io.khlong.internal.tables.table;

import static io.khlong.internal.tables.table.SimulatedTable.number;
import static io.khlong.internal.tables.table.SimulatedTable.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.simulation.Simulation;
import io.khlong.internal.tables.expression.ConditionExpression;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.Placeholders;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.Throughput;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Backfills and expiry, which go in slices while the table serves its clients. */
class LongWorkTest {
    private static final int ITEMS = 3_000;
    private static final long START = Simulation.START.getEpochSecond();
    private static final IndexSettings BY_OWNER = new IndexSettings(
            "by-owner", SimulatedTable.keys("owner", "sk", ValueType.N), false, List.of(), Throughput.NONE);

    private final SimulatedTable table = new SimulatedTable(1, Simulation.NO_CACHE, ValueType.N);

    private static Map<String, Value> item(int number, String attribute, Value value) {
        return Map.of("pk", text("p" + number), "sk", number(number), attribute, value);
    }

    private void fill(String attribute, Value value) {
        for (int from = 0; from < ITEMS; from += 25) {
            table.call(new WriteBatch(
                    IntStream.range(from, from + 25)
                            .mapToObj(i -> ItemWrite.plain(ItemWrite.Kind.PUT, item(i, attribute, value)))
                            .toList(),
                    false));
        }
    }

    @Test
    void aBackfillKeepsUpWithWritesAndOutlivesACrash() {
        fill("owner", text("old"));
        table.put(item(ITEMS, "owner", number(7)));
        table.call(new TableCommands.Change(SimulatedTable.change(List.of(BY_OWNER), List.of())));
        assertThatThrownBy(() -> table.read("by-owner", new ItemRange.Segment(0, 1), 1))
                .hasMessageContaining("Cannot read from backfilling");

        int changed = 0;
        for (; table.info().indexes().get(0).backfilling(); changed += 20) {
            table.call(new WriteBatch(
                    IntStream.range(changed, changed + 20)
                            .mapToObj(i -> ItemWrite.plain(
                                    ItemWrite.Kind.PUT, item(i, i % 2 == 0 ? "owner" : "other", text("new"))))
                            .toList(),
                    false));
            if (changed == 20) {
                table.simulation.crashAndRestart();
            }
        }

        assertThat(changed).as("writes that were served during the backfill").isGreaterThan(20);
        Map<Value, Long> owners = table.read("by-owner", new ItemRange.Segment(0, 1), 1000).stream()
                .collect(Collectors.groupingBy(item -> item.get("owner"), Collectors.counting()));
        assertThat(owners).isEqualTo(Map.of(text("new"), changed / 2L, text("old"), (long) ITEMS - changed));
        assertThat(table.info().indexes().get(0).items()).isEqualTo(ITEMS - changed / 2);
    }

    @Test
    void aMassExpiryLetsCallsThroughAndLeavesNoRows() {
        table.call(new TableCommands.Change(SimulatedTable.change(List.of(BY_OWNER), List.of())));
        long emptyRows = table.simulation.store().resourceRows();
        fill("expires", number(START + 10));
        table.call(new TableCommands.SetTimeToLive("expires", true));
        table.simulation.elapse(Duration.ofSeconds(10));
        assertThat(table.info().items()).isEqualTo(ITEMS);

        table.simulation.stepWallClock(Duration.ofSeconds(1));
        assertThat(table.info().items()).isStrictlyBetween(0L, (long) ITEMS);
        table.simulation.crashAndRestart();
        table.simulation.runUntilIdle();

        assertThat(table.info().items()).isZero();
        assertThat(table.simulation.store().resourceRows()).isEqualTo(emptyRows);
    }

    @Test
    void onlyAPlausibleTimeInSecondsExpiresAnItem() {
        table.call(new TableCommands.SetTimeToLive("expires", true));
        List<Value> kept = List.of(
                number(3600),
                number(START - 6 * 365 * 86_400),
                number(START * 1000),
                number(-1),
                Numbers.parse("1e100"),
                text("" + START),
                number(START + 100));
        IntStream.range(0, kept.size()).forEach(i -> table.put(item(i, "expires", number(START + 1))));
        IntStream.range(0, kept.size()).forEach(i -> table.put(item(i, "expires", kept.get(i))));
        table.put(item(100, "expires", number(START - 3600)));
        table.put(item(101, "expires", Numbers.parse(START + ".5")));

        table.simulation.elapse(Duration.ofSeconds(5));

        assertThat(table.read(null, new ItemRange.Segment(0, 1), 100))
                .map(item -> item.get("expires"))
                .containsExactlyInAnyOrderElementsOf(kept);
    }

    @Test
    void aCostlyFilterIsGivenFewItemsInATurn() {
        fill("owner", text("a"));
        ItemCondition filter = ConditionExpression.parse(
                "FilterExpression",
                "contains(:long, pk)",
                new Placeholders(null, Map.of(":long", text("x".repeat(1 << 20)))));
        ReadSlice.Selection selection =
                new ReadSlice.Selection(null, new ItemRange.Segment(0, 1), filter, null, ReadSlice.Select.COUNT);

        ReadSlice.Found found = table.call(new ReadSlice(selection, null, ITEMS, 1 << 20));

        assertThat(found.scanned()).isBetween(1, 10);
        assertThat(found.lastKey()).isNotNull();
    }

    @Test
    void aLineOfLargeCallsDoesNotHoldUpAnotherTable() {
        SimulatedTable busy = new SimulatedTable(1, Simulation.LARGE_CACHE, ValueType.N);
        Map<String, Value> key = Map.of("pk", text("p1"), "sk", number(1));
        ReadItems get = new ReadItems(List.of(new ReadItems.Wanted(key, null)), 0, false);
        // Its name puts it in the same partition, and so on the same loop.
        Address calm = IntStream.range(0, 10_000)
                .mapToObj(i -> Tables.address("000000000000", "us-east-1", "calm" + i))
                .filter(address -> address.partition() == SimulatedTable.ADDRESS.partition())
                .findFirst()
                .orElseThrow();
        busy.simulation.call(
                calm,
                new TableCommands.Create(
                        SimulatedTable.keys("pk", "sk", ValueType.N),
                        SimulatedTable.change(List.of(), List.of()),
                        Map.of()));
        busy.put(item(1, "large", text("x".repeat(400_000))));

        List<CompletableFuture<ReadItems.Found>> line =
                Stream.generate(() -> busy.start(get)).limit(500).toList();
        busy.simulation.call(calm, get);

        assertThat(line.stream().filter(CompletableFuture::isDone).count()).isLessThan(20);
    }

    @Test
    void anItemThatIsEvictedBeforeItsCommitIsStillFound() {
        Map<String, Value> item = item(1, "owner", text("a"));
        table.simulation.holdCommits(true);
        var unused = table.start(ItemWrite.plain(ItemWrite.Kind.PUT, item));
        table.simulation.runUntilIdle();

        CompletableFuture<ReadItems.Found> read = table.start(new ReadItems(
                List.of(new ReadItems.Wanted(Items.only(List.of("pk", "sk"), item), null)), 0, false));
        table.simulation.runUntilIdle();
        assertThat(read).as("a reply that shows a write which is not durable").isNotDone();
        table.simulation.holdCommits(false);

        assertThat(table.simulation.await(read).items().get(0).decode()).isEqualTo(item);
    }
}
