package io.khlong.internal.system.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemCondition.Relation;
import io.khlong.internal.tables.expression.ItemUpdate;
import io.khlong.internal.tables.expression.Operand;
import io.khlong.internal.tables.expression.Placeholders;
import io.khlong.internal.tables.expression.UpdateExpression;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.settings.Throughput;
import io.khlong.internal.tables.table.ItemRange;
import io.khlong.internal.tables.table.ItemWrite;
import io.khlong.internal.tables.table.ItemWrite.Kind;
import io.khlong.internal.tables.table.ReadItems;
import io.khlong.internal.tables.table.ReadSlice;
import io.khlong.internal.tables.table.TableCommands;
import io.khlong.internal.tables.table.TableInfo;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.tables.table.WriteTransaction;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table with leases that workers take by conditional updates, accounts that transactions move money between, locks
 * that expire, and an index of the leases by owner that comes and goes.
 */
final class TableModel implements Actor {
    private static final int LEASES = 5;
    private static final int ACCOUNTS = 4;
    private static final String INDEX = "by-owner";
    private static final ItemRange ALL = new ItemRange.Segment(0, 1);

    private final World world;
    private final Address address = Tables.address(World.ACCOUNT, World.REGION, "leases");

    /** The highest counter of each lease that any reply has shown. */
    private final long[] counters = new long[LEASES];
    /** Who was told that they had taken a lease at a counter. */
    private final Map<List<Long>, String> winners = new HashMap<>();
    /** The second until which each acknowledged lock must stay. */
    private final Map<String, Long> locks = new TreeMap<>();

    private boolean allExpired;

    TableModel(World world) {
        this.world = world;
        world.ask(address, new TableCommands.Create(schema("id"), change(List.of(), List.of()), Map.of()));
        world.ask(address, new TableCommands.SetTimeToLive("expires", true));
        for (int lease = 0; lease < LEASES; lease++) {
            world.ask(address, ItemWrite.plain(Kind.PUT, Map.of("id", text("lease" + lease), "n", number(0))));
        }
    }

    @Override
    public void act() {
        switch (world.random.nextInt(10)) {
            case 0, 1, 2 -> take(world.random.nextInt(LEASES));
            case 3, 4 -> read(world.random.nextInt(LEASES));
            case 5 -> transfer();
            case 6 -> addUp();
            case 7 -> lock();
            case 8 -> lookAtLock();
            default -> {
                IndexSettings index = new IndexSettings(INDEX, schema("owner", "id"), true, List.of(), Throughput.NONE);
                world.attempt(
                        address,
                        new TableCommands.Change(
                                world.chance(5)
                                        ? change(List.of(), List.of(INDEX))
                                        : change(List.of(index), List.of())));
            }
        }
    }

    private void take(int lease) {
        long seen = counters[lease];
        String owner = "worker" + world.tick();
        ItemUpdate update = UpdateExpression.parse(
                "ADD n :one SET #o = :owner",
                new Placeholders(Map.of("#o", "owner"), Map.of(":one", number(1), ":owner", text(owner))));
        ItemCondition unchanged =
                new ItemCondition.Test(Operand.Path.of("n"), Relation.EQ, List.of(new Operand.Constant(number(seen))));
        ItemWrite write =
                new ItemWrite(Kind.UPDATE, key("lease" + lease), update, unchanged, ItemWrite.Returned.ALL_NEW, true);
        world.call(
                address,
                write,
                (outcome, span) -> {
                    if (outcome.conditionHeld()) {
                        world.count("leases taken");
                        World.require(
                                winners.put(List.of((long) lease, seen + 1), owner) == null,
                                "only one worker wins a lease",
                                lease,
                                seen);
                    }
                    observe(lease, outcome.shown(), seen + 1);
                },
                () -> {});
    }

    private void read(int lease) {
        long seen = counters[lease];
        world.call(
                address,
                get(List.of("lease" + lease)),
                (found, span) -> observe(lease, found.items().get(0), seen),
                () -> {});
    }

    private void observe(int lease, StoredItem item, long atLeast) {
        long counter = amount(item, "n");
        World.require(counter >= atLeast, "a lease never goes back", lease, counter, atLeast);
        String winner = winners.get(List.of((long) lease, counter));
        World.require(
                winner == null || text(winner).equals(item.decode().get("owner")),
                "a lease is its winner's",
                lease,
                counter);
        counters[lease] = Math.max(counters[lease], counter);
    }

    private void transfer() {
        int from = world.random.nextInt(ACCOUNTS);
        long amount = world.random.nextInt(100);
        List<ItemWrite> writes = List.of(adding(from, -amount), adding((from + 1) % ACCOUNTS, amount));
        world.call(
                address,
                new WriteTransaction(writes, "token" + world.tick(), new byte[0]),
                (outcome, span) -> World.require(outcome.obstacles().isEmpty(), "a transfer applies"),
                () -> {});
    }

    private static ItemWrite adding(int account, long amount) {
        ItemUpdate update = UpdateExpression.parse("ADD n :n", new Placeholders(null, Map.of(":n", number(amount))));
        return new ItemWrite(Kind.UPDATE, key("account" + account), update, null, ItemWrite.Returned.NONE, false);
    }

    private void addUp() {
        world.call(
                address,
                get(IntStream.range(0, ACCOUNTS)
                        .mapToObj(account -> "account" + account)
                        .toList()),
                (found, span) -> {
                    world.count("transactions added up");
                    World.require(
                            found.items().stream()
                                            .mapToLong(item -> amount(item, "n"))
                                            .sum()
                                    == 0,
                            "a transaction applies whole or not at all");
                },
                () -> {});
    }

    private void lock() {
        String name = "lock" + world.tick();
        long until = world.latest() / 1000 + world.random.nextInt(400);
        world.call(
                address,
                ItemWrite.plain(Kind.PUT, Map.of("id", text(name), "expires", number(until))),
                (outcome, span) -> locks.put(name, until),
                () -> {});
    }

    private void lookAtLock() {
        if (!locks.isEmpty()) {
            String name = world.oneOf(List.copyOf(locks.keySet()));
            long until = locks.get(name);
            world.call(
                    address,
                    get(List.of(name)),
                    (found, span) -> {
                        if (found.items().get(0) == null) {
                            world.count("items expired");
                            World.require(world.latestEver() / 1000 > until, "an item stays until its time", name);
                            locks.remove(name);
                        } else {
                            World.require(span.from() / 1000 <= until, "an item expires", name);
                        }
                    },
                    () -> {});
        }
    }

    @Override
    public boolean drain() {
        world.call(
                address,
                wholeOf(null),
                (found, span) -> allExpired =
                        found.items().stream().noneMatch(item -> item.decode().containsKey("expires")),
                () -> {});
        return allExpired;
    }

    @Override
    public void audit() {
        List<Map<String, Value>> items = scan(null);
        TableInfo info = world.ask(address, new TableCommands.Describe());
        World.require(
                allExpired && info.items() == items.size(), "a table counts what has not expired", info.items(), items);
        for (int lease = 0; lease < LEASES; lease++) {
            observe(
                    lease,
                    world.ask(address, get(List.of("lease" + lease))).items().get(0),
                    counters[lease]);
        }
        if (!info.indexes().isEmpty()) {
            assertThat(scan(INDEX))
                    .as("the index")
                    .containsExactlyInAnyOrderElementsOf(items.stream()
                            .filter(item -> item.containsKey("owner"))
                            .toList());
        }
    }

    /** Locks are left out, since they can expire during a restart. */
    @Override
    public List<?> describe() {
        return List.of(
                world.ask(address, new TableCommands.Describe()).settings(),
                scan(null).stream().filter(item -> !item.containsKey("expires")).toList());
    }

    @Override
    public void destroy() {
        world.ask(address, new TableCommands.Delete());
    }

    private List<Map<String, Value>> scan(String index) {
        return world.ask(address, wholeOf(index)).items().stream()
                .map(StoredItem::decode)
                .toList();
    }

    private static ReadSlice wholeOf(String index) {
        return new ReadSlice(
                new ReadSlice.Selection(index, ALL, null, null, ReadSlice.Select.ALL_ATTRIBUTES),
                null,
                Integer.MAX_VALUE,
                Long.MAX_VALUE);
    }

    private static ReadItems get(List<String> ids) {
        return new ReadItems(
                ids.stream().map(id -> new ReadItems.Wanted(key(id), null)).toList(), 0, true);
    }

    private static KeySchema schema(String... names) {
        return new KeySchema(Stream.of(names)
                .map(name -> new KeySchema.Attribute(name, ValueType.S))
                .toList());
    }

    private static SettingsChange change(List<IndexSettings> created, List<String> deleted) {
        return new SettingsChange(true, Throughput.NONE, null, null, null, created, deleted, Map.of());
    }

    private static long amount(StoredItem item, String attribute) {
        return item == null
                ? 0
                : ((Value.Numeric) item.decode().get(attribute)).number().longValueExact();
    }

    private static Map<String, Value> key(String id) {
        return Map.of("id", text(id));
    }

    private static Value text(String text) {
        return new Value.Text(text);
    }

    private static Value number(long number) {
        return Numbers.of(BigDecimal.valueOf(number));
    }
}
