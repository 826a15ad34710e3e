package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.assertInvalid;
import static io.khlong.internal.system.tables.TestTable.item;
import static io.khlong.internal.system.tables.TestTable.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.TestServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ExpectedAttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** The calls on one item, with expressions and with the legacy parameters that KCL sends. */
class ItemsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static DynamoDbClient client;

    private final TestTable table = TestTable.create(client);

    @BeforeAll
    static void connect() {
        client = SERVER.client(DynamoDbClient.builder());
    }

    @Test
    void everyTypeComesBackAsItWasPutAndNumbersKeepAllTheirDigits() {
        SdkBytes bytes = SdkBytes.fromByteArray(new byte[] {0, -1});
        Map<String, AttributeValue> item = item(
                "pk",
                "คลอง 🛶",
                "empty",
                "",
                "n",
                new BigDecimal("-1234567890123456789012345678901234567.8"),
                "b",
                AttributeValue.fromB(bytes),
                "ss",
                AttributeValue.fromSs(List.of("", "a")),
                "ns",
                AttributeValue.fromNs(List.of("1", "10")),
                "bs",
                AttributeValue.fromBs(List.of(bytes)),
                "m",
                AttributeValue.fromM(item(
                        "l",
                        AttributeValue.fromL(List.of(
                                AttributeValue.fromNul(true),
                                AttributeValue.fromBool(false),
                                AttributeValue.fromL(List.of()))))));

        client.putItem(put -> put.tableName(table.name()).item(item));
        table.put("pk", "spelt", "a", AttributeValue.fromN("+001.50E3"), "b", AttributeValue.fromN("-0.0"));

        assertThat(table.get("คลอง 🛶")).isEqualTo(item);
        assertThat(table.get("spelt")).isEqualTo(item("pk", "spelt", "a", 1500, "b", 0));
        assertThat(client.getItem(get -> get.tableName(table.name()).key(item("pk", "absent")))
                        .hasItem())
                .isFalse();
    }

    @Test
    void anItemIsLimitedInSizeAndDepth() {
        table.put("pk", "a", "v", "x".repeat(409_600 - 4));
        assertInvalid(() -> table.put("pk", "a", "v", "x".repeat(409_600 - 3)), "Item size has exceeded");
        assertInvalid(
                () -> table.update("a", update -> update.updateExpression("SET w = pk")),
                "Item size to update has exceeded");

        table.put("pk", "deep", "v", nested(31));
        assertThat(table.get("deep").get("v")).isEqualTo(nested(31));
        assertInvalid(() -> table.put("pk", "deep", "v", nested(32)), "Nesting Levels have exceeded");
        assertThatThrownBy(() -> table.put("pk", "deep", "v", nested(200)))
                .hasMessageContaining("nested more than 48 levels");
    }

    private static AttributeValue nested(int levels) {
        return levels == 0 ? value("x") : AttributeValue.fromL(List.of(nested(levels - 1)));
    }

    @Test
    void aKeyMustMatchTheSchema() {
        assertInvalid(() -> table.put("other", "a"), "Missing the key pk in the item");
        assertInvalid(() -> table.put("pk", 1), "Type mismatch for key pk expected: S actual: N");
        assertInvalid(() -> table.put("pk", ""), "cannot contain an empty string value. Key: pk");
        assertInvalid(() -> table.put("pk", "x".repeat(2049)), "Size of hashkey has exceeded");
        assertInvalid(
                () -> client.getItem(get -> get.tableName(table.name()).key(item("pk", "a", "b", "c"))),
                "does not match the schema");
        assertInvalid(
                () -> table.update("a", update -> update.updateExpression("REMOVE pk")), "Cannot update attribute pk");
        assertThatExceptionOfType(ResourceNotFoundException.class)
                .isThrownBy(() -> new TestTable(client, "absent").get("a"));
    }

    @ParameterizedTest
    @CsvSource({"NONE,,", "ALL_OLD, a b c pk, 1", "ALL_NEW, a c d pk, 2", "UPDATED_OLD, a b, 1", "UPDATED_NEW, a d, 2"})
    void anUpdateReturnsWhatIsAskedFor(ReturnValue returned, String names, String a) {
        table.put("pk", "k", "a", 1, "b", 1, "c", 1);

        UpdateItemResponse reply = table.update(
                "k",
                update ->
                        update.updateExpression("SET a = a + b, d = c REMOVE b").returnValues(returned));

        assertThat(
                        reply.hasAttributes()
                                ? String.join(
                                        " ", new TreeSet<>(reply.attributes().keySet()))
                                : null)
                .isEqualTo(names);
        assertThat(reply.attributes().get("a")).isEqualTo(a == null ? null : AttributeValue.fromN(a));
    }

    @Test
    void aFailedConditionChangesNothingAndCanShowTheItem() {
        table.put("pk", "k", "v", 1);

        assertThatExceptionOfType(ConditionalCheckFailedException.class)
                .isThrownBy(() -> client.putItem(put -> put.tableName(table.name())
                        .item(item("pk", "k"))
                        .conditionExpression("attribute_not_exists(pk)")))
                .matches(failure -> !failure.hasItem());
        assertThatExceptionOfType(ConditionalCheckFailedException.class)
                .isThrownBy(() -> client.deleteItem(delete -> delete.tableName(table.name())
                        .key(item("pk", "k"))
                        .conditionExpression("v > :v")
                        .expressionAttributeValues(item(":v", 1))
                        .returnValuesOnConditionCheckFailure("ALL_OLD")))
                .withMessageContaining("The conditional request failed")
                .satisfies(failure -> assertThat(failure.item()).isEqualTo(item("pk", "k", "v", 1)));

        assertThat(client.deleteItem(delete -> delete.tableName(table.name())
                                .key(item("pk", "k"))
                                .returnValues(ReturnValue.ALL_OLD))
                        .attributes())
                .isEqualTo(item("pk", "k", "v", 1));
        assertThat(table.get("k")).isEmpty();
    }

    @Test
    void ofManyWorkersExactlyOneTakesALease() {
        table.put("pk", "lease", "leaseCounter", 0);
        List<CompletableFuture<Boolean>> attempts = IntStream.range(0, 16)
                .mapToObj(worker -> CompletableFuture.supplyAsync(
                        () -> holds(update -> update.expected(
                                        Map.of("leaseCounter", expected(is -> is.value(value(0)))))
                                .attributeUpdates(Map.of(
                                        "leaseCounter",
                                        action("ADD", value(1)),
                                        "leaseOwner",
                                        action("PUT", value(worker))))),
                        task -> new Thread(task).start()))
                .toList();

        List<Boolean> won = attempts.stream().map(CompletableFuture::join).toList();

        assertThat(won).containsOnlyOnce(true);
        assertThat(table.get("lease"))
                .isEqualTo(item("pk", "lease", "leaseCounter", 1, "leaseOwner", won.indexOf(true)));
    }

    @ParameterizedTest
    @CsvSource({
        "s, EQ, abc, true",
        "s, NE, abc, false",
        "absent, NE, abc, true",
        "s, LT, b, true",
        "s, GE, b, false",
        "s, BETWEEN, a b, true",
        "s, IN, x abc, true",
        "s, BEGINS_WITH, ab, true",
        "s, CONTAINS, bc, true",
        "s, NOT_CONTAINS, bc, false",
        "s, NOT_CONTAINS, x, true",
        "absent, NOT_CONTAINS, x, false",
        "s, NULL, , false",
        "s, NOT_NULL, , true"
    })
    void legacyComparisonsWork(String attribute, String operator, String values, boolean holds) {
        table.put("pk", "lease", "s", "abc");
        List<AttributeValue> operands = values == null
                ? null
                : Stream.of(values.split(" ", 0)).map(TestTable::value).toList();

        assertThat(holds(update -> update.expected(Map.of(
                        attribute,
                        expected(is -> is.comparisonOperator(operator).attributeValueList(operands))))))
                .isEqualTo(holds);
    }

    @Test
    void legacyConditionsJoinAndLegacyUpdatesApply() {
        table.put(
                "pk",
                "lease",
                "name",
                "x",
                "tags",
                AttributeValue.fromSs(List.of("a", "b")),
                "log",
                AttributeValue.fromL(List.of(value(1))));
        Map<String, ExpectedAttributeValue> either = Map.of(
                "name",
                expected(is -> is.exists(false)),
                "pk",
                expected(is -> is.exists(true).value(value("lease"))));
        Map<String, AttributeValueUpdate> changes = Map.of(
                "name",
                action("DELETE", null),
                "tags",
                action("DELETE", AttributeValue.fromSs(List.of("a"))),
                "log",
                action("ADD", AttributeValue.fromL(List.of(value(2)))),
                "a.b",
                action(null, value(3)));

        assertThat(holds(update -> update.expected(either).attributeUpdates(changes)))
                .isFalse();
        assertThat(holds(update ->
                        update.expected(either).conditionalOperator("OR").attributeUpdates(changes)))
                .isTrue();
        table.update("absent", update -> update.attributeUpdates(Map.of("name", action("DELETE", null))));

        assertThat(table.scan(scan -> {}))
                .containsExactly(item(
                        "pk",
                        "lease",
                        "tags",
                        AttributeValue.fromSs(List.of("b")),
                        "log",
                        AttributeValue.fromL(List.of(value(1), value(2))),
                        "a.b",
                        3));
        assertThat(client.getItem(get -> get.tableName(table.name())
                                .key(item("pk", "lease"))
                                .attributesToGet("a.b"))
                        .item())
                .isEqualTo(item("a.b", 3));
    }

    @Test
    void aRequestMustUseItsPlaceholdersAndOnlyOneForm() {
        assertInvalid(
                () -> holds(update -> update.updateExpression("REMOVE a").expressionAttributeValues(item(":v", 1))),
                "unused in expressions: keys: {:v}");
        assertInvalid(
                () -> holds(update -> update.expressionAttributeNames(Map.of("#n", "n"))),
                "can only be specified when using expressions");
        assertInvalid(
                () -> holds(update ->
                        update.updateExpression("REMOVE a").expected(Map.of("a", expected(is -> is.exists(false))))),
                "Non-expression parameters: {Expected} Expression parameters: {UpdateExpression}");
        assertInvalid(
                () -> holds(update -> update.expected(Map.of("a", expected(is -> is.exists(true))))),
                "Value must be provided when Exists is true for Attribute: a");
        assertInvalid(
                () -> holds(update -> update.attributeUpdates(Map.of("a", action("ADD", value("x"))))),
                "ADD action is not supported for the type S");
    }

    @Test
    void capacityIsCountedAsAwsWould() {
        table.addIndex("by-owner", projection -> projection.projectionType("KEYS_ONLY"), "owner");

        ConsumedCapacity write = client.putItem(put -> put.tableName(table.name())
                        .item(item("pk", "k", "owner", "a", "v", "x".repeat(5000)))
                        .returnConsumedCapacity("INDEXES"))
                .consumedCapacity();
        ConsumedCapacity read = client.getItem(
                        get -> get.tableName(table.name()).key(item("pk", "k")).returnConsumedCapacity("TOTAL"))
                .consumedCapacity();

        assertThat(List.of(
                        write.capacityUnits(),
                        write.table().capacityUnits(),
                        write.globalSecondaryIndexes().get("by-owner").capacityUnits(),
                        read.capacityUnits()))
                .containsExactly(6.0, 5.0, 1.0, 1.0);
    }

    private boolean holds(Consumer<UpdateItemRequest.Builder> update) {
        try {
            table.update("lease", update);
            return true;
        } catch (ConditionalCheckFailedException e) {
            return false;
        }
    }

    private static ExpectedAttributeValue expected(Consumer<ExpectedAttributeValue.Builder> expectation) {
        return ExpectedAttributeValue.builder().applyMutation(expectation).build();
    }

    private static AttributeValueUpdate action(String action, AttributeValue value) {
        return AttributeValueUpdate.builder().action(action).value(value).build();
    }
}
