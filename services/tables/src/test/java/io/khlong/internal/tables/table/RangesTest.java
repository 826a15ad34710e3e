package io.khlong.internal.tables.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemCondition.Relation;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.expression.Operand;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.Throughput;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries and scans against a plain map, with keys that are awkward to put in order. */
class RangesTest {
    private static final List<Relation> RELATIONS = List.of(
            Relation.EQ, Relation.LT, Relation.LE, Relation.GT, Relation.GE, Relation.BETWEEN, Relation.BEGINS_WITH);

    private final Random random = new Random(1);
    private final Map<List<Value>, Map<String, Value>> model = new HashMap<>();

    @ParameterizedTest
    @CsvSource({"S, 2", "N, 2", "B, 2", "S, 100000000"})
    void everyRangeHoldsExactlyItsItemsInOrder(ValueType type, long cacheBytes) {
        SimulatedTable table = new SimulatedTable(1, cacheBytes, type);
        IndexSettings index = new IndexSettings(
                "index", SimulatedTable.keys("group", "rank", type), true, List.of(), Throughput.NONE);
        table.call(new TableCommands.Change(SimulatedTable.change(List.of(index), List.of())));
        for (int round = 0; round < 250; round++) {
            // These are not waited for, so the reads below meet writes that are not committed yet.
            IntStream.range(0, 6).forEach(i -> write(table, type));
            checkQuery(table, null, "pk", "sk", type);
            checkQuery(table, "index", "group", "rank", type);
            if (round % 50 == 0) {
                table.simulation.crashAndRestart();
                int segments = 1 + random.nextInt(5);
                assertThat(IntStream.range(0, segments)
                                .boxed()
                                .flatMap(segment ->
                                        table.read(null, new ItemRange.Segment(segment, segments), 7).stream()))
                        .containsExactlyInAnyOrderElementsOf(model.values());
            }
        }
        TableInfo info = table.info();
        assertThat(info.items()).isEqualTo(model.size());
        assertThat(info.bytes())
                .isEqualTo(model.values().stream().mapToLong(Items::sizeOf).sum());
        assertThat(info.indexes().get(0).items())
                .isEqualTo(model.values().stream()
                        .filter(item -> item.containsKey("rank"))
                        .count());
    }

    private void write(SimulatedTable table, ValueType type) {
        Map<String, Value> item = new HashMap<>(Map.of("pk", partition(), "sk", sortKey(type)));
        List<Value> key = List.of(item.get("pk"), item.get("sk"));
        boolean deletes = random.nextInt(3) == 0;
        if (deletes) {
            model.remove(key);
        } else {
            item.put("group", partition());
            item.put(random.nextInt(4) == 0 ? "unranked" : "rank", sortKey(type));
            model.put(key, item);
        }
        var unused = table.start(ItemWrite.plain(deletes ? ItemWrite.Kind.DELETE : ItemWrite.Kind.PUT, item));
    }

    private void checkQuery(SimulatedTable table, String index, String partitionKey, String sortKey, ValueType type) {
        Relation relation = RELATIONS.get(random.nextInt(RELATIONS.size() - (type == ValueType.N ? 1 : 0)));
        List<Value> bounds = Stream.generate(() -> sortKey(type))
                .limit(relation == Relation.BETWEEN ? 2 : 1)
                .sorted(Value::compare)
                .toList();
        List<KeyCondition> conditions = List.of(
                        new KeyCondition(partitionKey, Relation.EQ, List.of(partition())),
                        new KeyCondition(sortKey, relation, bounds))
                .subList(0, random.nextInt(8) == 0 ? 1 : 2);
        boolean backwards = random.nextBoolean();

        List<Map<String, Value>> found =
                table.read(index, new ItemRange.Matching(conditions, backwards), 1 + random.nextInt(30));

        Comparator<Value> order = Value::compare;
        assertThat(found)
                .as("%s", conditions)
                .containsExactlyInAnyOrderElementsOf(model.values().stream()
                        .filter(item -> item.containsKey(sortKey)
                                && conditions.stream()
                                        .allMatch(condition -> asTest(condition).holds(item)))
                        .toList());
        assertThat(found.stream().map(item -> item.get(sortKey)).toList())
                .isSortedAccordingTo(backwards ? order.reversed() : order);
    }

    private static ItemCondition asTest(KeyCondition condition) {
        return new ItemCondition.Test(
                Operand.Path.of(condition.attribute()),
                condition.relation(),
                condition.values().stream().<Operand>map(Operand.Constant::new).toList());
    }

    private Value partition() {
        return SimulatedTable.text("p" + random.nextInt(2));
    }

    private Value sortKey(ValueType type) {
        if (type == ValueType.N) {
            return Numbers.parse(oneOf("-", "")
                    + oneOf("0", "1", "1.01", "1.1", "9", "9." + "9".repeat(37))
                    + oneOf("", "e1", "e-1", "e125", "e-130"));
        }
        String text = Stream.generate(() -> type == ValueType.S
                        ? oneOf("\0", "a", "\uffff", "\ud83d\ude00")
                        : oneOf("\0", "\1", "\u00fe", "\u00ff"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining());
        return type == ValueType.S ? SimulatedTable.text(text) : new Value.Binary(text.getBytes(ISO_8859_1));
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
