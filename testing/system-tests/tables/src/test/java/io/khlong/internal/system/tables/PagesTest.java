package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.assertInvalid;
import static io.khlong.internal.system.tables.TestTable.item;
import static io.khlong.internal.system.tables.TestTable.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.TestServer;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Condition;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.Select;

/** Query and Scan, on tables and on their indexes. */
class PagesTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static DynamoDbClient client;

    private final TestTable table = TestTable.create(client, ScalarAttributeType.N);

    @BeforeAll
    static void connect() {
        client = SERVER.client(DynamoDbClient.builder());
    }

    private void fill(int count, String padding) {
        table.putAll(IntStream.range(0, count)
                .mapToObj(i -> item("pk", "p" + i % 2, "sk", i, "rest", i % 3, "padding", padding))
                .toList());
    }

    private static List<Integer> sortKeys(List<Map<String, AttributeValue>> items) {
        return items.stream().map(item -> Integer.valueOf(item.get("sk").n())).toList();
    }

    @Test
    void aQueryGoesEitherWayAndItsLimitComesBeforeItsFilter() {
        fill(20, "");
        Consumer<QueryRequest.Builder> query = request -> request.tableName(table.name())
                .keyConditionExpression("(:low < sk) AND pk = :pk")
                .filterExpression("rest <> :zero")
                .expressionAttributeValues(item(":pk", "p0", ":low", 4, ":zero", 0))
                .limit(3);

        QueryResponse first = client.query(query);

        assertThat(List.of(first.count(), first.scannedCount())).containsExactly(2, 3);
        assertThat(first.lastEvaluatedKey()).isEqualTo(item("pk", "p0", "sk", 10));
        assertThat(sortKeys(table.query(query))).containsExactly(8, 10, 14, 16);
        assertThat(sortKeys(table.query(query.andThen(request -> request.scanIndexForward(false)))))
                .containsExactly(16, 14, 10, 8);
        assertThat(client.query(query.andThen(request -> request.select(Select.COUNT))))
                .matches(counted -> counted.count() == 2 && !counted.hasItems());
    }

    @Test
    void theLegacyFormsMeanTheSame() {
        fill(20, "");
        BiFunction<String, List<Object>, Condition> is = (operator, values) -> Condition.builder()
                .comparisonOperator(operator)
                .attributeValueList(values.stream().map(TestTable::value).toList())
                .build();

        assertThat(table.query(query -> query.keyConditions(
                                Map.of("pk", is.apply("EQ", List.of("p1")), "sk", is.apply("BETWEEN", List.of(3, 9))))
                        .queryFilter(Map.of("rest", is.apply("EQ", List.of(0))))
                        .attributesToGet("sk")))
                .containsExactly(item("sk", 3), item("sk", 9));
        assertThat(sortKeys(table.scan(scan -> scan.scanFilter(Map.of("sk", is.apply("GT", List.of(17)))))))
                .containsExactlyInAnyOrder(18, 19);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pk = :s OR sk = :n               | Invalid operator used in KeyConditionExpression: OR
            pk = :s AND sk <> :n             | Invalid operator used in KeyConditionExpression: <>
            pk > :s AND sk = :n              | Query key condition not supported
            other2 = :s AND sk = :n          | Query condition missed key schema element: pk
            pk = :s AND rest = :n            | Query condition missed key schema element: sk
            pk = :n AND sk = :s              | Condition parameter type does not match schema type
            pk = :s AND sk > :n AND sk < :n  | must only contain one condition per key
            pk = :s AND sk.a = :n            | cannot have conditions on nested attributes
            """)
    void aKeyConditionIsLimitedToTheKey(String condition, String cause) {
        assertInvalid(
                () -> table.query(query ->
                        query.keyConditionExpression(condition).expressionAttributeValues(item(":s", "a", ":n", 1))),
                cause);
    }

    @Test
    void contradictoryParametersAreRefused() {
        Consumer<QueryRequest.Builder> query =
                request -> request.keyConditionExpression("pk = :s").expressionAttributeValues(item(":s", "a"));

        assertInvalid(
                () -> table.query(query.andThen(request -> request.filterExpression("sk = :s"))),
                "Primary key attribute: sk");
        assertInvalid(
                () -> table.query(query.andThen(request -> request.exclusiveStartKey(item("pk", "b", "sk", 1)))),
                "outside query boundaries");
        assertInvalid(
                () -> table.scan(scan -> scan.exclusiveStartKey(item("pk", "b"))),
                "The provided starting key is invalid");
        assertInvalid(
                () -> table.scan(scan -> scan.segment(2).totalSegments(2)),
                "must be less than parameter TotalSegments");
        assertInvalid(() -> table.scan(scan -> scan.select(Select.SPECIFIC_ATTRIBUTES)), "Must specify");
        assertInvalid(() -> table.scan(scan -> scan.indexName("absent")), "does not have the specified index: absent");
    }

    @Test
    void aPageEndsAtAMegabyteHoweverManySlicesThatTakes() {
        fill(1_500, "x".repeat(900));

        List<ScanResponse> pages =
                client.scanPaginator(scan -> scan.tableName(table.name()).projectionExpression("sk")).stream()
                        .toList();

        assertThat(pages).hasSize(2);
        assertThat(pages.get(0).count()).isBetween(1_100, 1_150);
        assertThat(pages.stream()
                        .flatMap(page -> sortKeys(page.items()).stream())
                        .sorted())
                .isEqualTo(IntStream.range(0, 1_500).boxed().toList());
    }

    @Test
    void segmentsShareTheItemsOut() {
        table.putAll(IntStream.range(0, 200)
                .mapToObj(i -> item("pk", "shard" + i, "sk", i))
                .toList());

        List<List<Integer>> segments = IntStream.range(0, 3)
                .mapToObj(segment -> sortKeys(table.scan(
                        scan -> scan.segment(segment).totalSegments(3).limit(30))))
                .toList();

        assertThat(segments).allSatisfy(segment -> assertThat(segment).hasSizeGreaterThan(20));
        assertThat(segments.stream().flatMap(List::stream).sorted())
                .isEqualTo(IntStream.range(0, 200).boxed().toList());
    }

    @Test
    void anIndexThatIsAddedLaterIsSparseAndFollowsEveryChange() {
        table.putAll(IntStream.range(0, 600)
                .mapToObj(
                        i -> item("pk", "p" + i, "sk", i, i < 3 ? "owner" : "unowned", "a", "note", "n", "secret", "s"))
                .toList());

        assertThat(table.addIndex(
                                "by-owner",
                                projection ->
                                        projection.projectionType("INCLUDE").nonKeyAttributes("note"),
                                "owner",
                                "pk")
                        .tableDescription()
                        .globalSecondaryIndexes())
                .map(GlobalSecondaryIndexDescription::indexStatus)
                .containsExactly(IndexStatus.CREATING);
        table.awaitIndexes();
        table.put("pk", "p0", "sk", 0, "owner", "b");
        table.put("pk", "p1", "sk", 1);
        table.put("pk", "p9", "sk", 9, "owner", "a");

        assertThat(table.query(query -> query.indexName("by-owner")
                        .keyConditionExpression("#o = :o")
                        .expressionAttributeNames(Map.of("#o", "owner"))
                        .expressionAttributeValues(item(":o", "a"))
                        .limit(1)))
                .containsExactly(
                        item("pk", "p2", "sk", 2, "owner", "a", "note", "n"), item("pk", "p9", "sk", 9, "owner", "a"));
        assertThat(table.describe().globalSecondaryIndexes().get(0).itemCount()).isEqualTo(3);
        assertInvalid(() -> table.put("pk", "p", "sk", 1, "owner", value(1)), "Type mismatch for Index Key owner");
        assertInvalid(
                () -> table.scan(scan -> scan.indexName("by-owner").select(Select.ALL_ATTRIBUTES)),
                "its projection type is not ALL");
        assertInvalid(
                () -> table.scan(scan -> scan.indexName("by-owner").projectionExpression("secret")),
                "does not project [secret]");
        assertInvalid(
                () -> table.scan(scan -> scan.indexName("by-owner").consistentRead(true)),
                "Consistent reads are not supported");
    }

    /** A zero byte takes two in a store key, and PostgreSQL indexes keys of up to about 2,700 bytes. */
    @Test
    void theLongestKeysFitInEveryStore() {
        TestTable texts = TestTable.create(client, ScalarAttributeType.S);
        String index = "i".repeat(255);
        texts.addIndex(index, projection -> projection.projectionType("ALL"), "sk", "rank");
        Map<String, AttributeValue> item =
                item("pk", "\0".repeat(2048), "sk", "\0".repeat(1024), "rank", "\0".repeat(1024));

        texts.putAll(List.of(item));

        assertThat(texts.scan(scan -> scan.indexName(index))).containsExactly(item);
    }
}
