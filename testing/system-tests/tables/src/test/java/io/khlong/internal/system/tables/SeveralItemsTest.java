package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.assertInvalid;
import static io.khlong.internal.system.tables.TestTable.item;
import static io.khlong.internal.system.tables.TestTable.toPut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.IdempotentParameterMismatchException;
import software.amazon.awssdk.services.dynamodb.model.ItemResponse;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Batches and transactions. */
class SeveralItemsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static DynamoDbClient client;

    private final TestTable table = TestTable.create(client);
    private final TestTable other = TestTable.create(client);

    @BeforeAll
    static void connect() {
        client = SERVER.client(DynamoDbClient.builder());
    }

    private static KeysAndAttributes keys(Stream<String> keys) {
        return KeysAndAttributes.builder()
                .keys(keys.map(key -> item("pk", key)).toList())
                .build();
    }

    @Test
    void aBatchSpansTables() {
        table.put("pk", "old");
        WriteRequest delete = WriteRequest.builder()
                .deleteRequest(request -> request.key(item("pk", "old")))
                .build();

        client.batchWriteItem(batch -> batch.requestItems(Map.of(
                table.name(),
                List.of(toPut(item("pk", "a", "v", 1)), delete),
                other.name(),
                List.of(toPut(item("pk", "a", "v", 2))))));
        BatchGetItemResponse read = client.batchGetItem(batch -> batch.requestItems(Map.of(
                table.name(),
                keys(Stream.of("a", "old")),
                other.name(),
                keys(Stream.of("a")).copy(only -> only.projectionExpression("v")))));

        assertThat(read.responses())
                .isEqualTo(Map.of(table.name(), List.of(item("pk", "a", "v", 1)), other.name(), List.of(item("v", 2))));
        assertThat(read.unprocessedKeys()).isEmpty();
    }

    @Test
    void aBatchWithAnyFaultWritesNothing() {
        WriteRequest good = toPut(item("pk", "a"));

        assertInvalid(
                () -> client.batchWriteItem(batch -> batch.requestItems(
                        Map.of(table.name(), List.of(good), other.name(), List.of(toPut(item("pk", 1)))))),
                "does not match the schema");
        assertInvalid(
                () -> client.batchWriteItem(batch -> batch.requestItems(Map.of(table.name(), List.of(good, good)))),
                "contains duplicates");
        assertInvalid(
                () -> client.batchWriteItem(batch -> batch.requestItems(
                        Map.of(table.name(), Collections.nCopies(25, good), other.name(), List.of(good)))),
                "Too many items");
        assertThatExceptionOfType(ResourceNotFoundException.class)
                .isThrownBy(() -> client.batchWriteItem(
                        batch -> batch.requestItems(Map.of(table.name(), List.of(good), "absent", List.of(good)))));

        assertThat(table.scan(scan -> {})).isEmpty();
    }

    @Test
    void largeItemsComeInSeveralRepliesAndAreTooMuchForATransaction() {
        List<String> names = IntStream.range(0, 45).mapToObj(i -> "k" + i).toList();
        table.putAll(names.stream()
                .map(name -> item("pk", name, "v", "x".repeat(400_000)))
                .toList());

        List<BatchGetItemResponse> replies = client
                .batchGetItemPaginator(batch -> batch.requestItems(
                        Map.of(table.name(), keys(names.stream()).copy(all -> all.consistentRead(true)))))
                .stream()
                .toList();

        assertThat(replies).hasSizeGreaterThan(1);
        assertThat(replies.stream()
                        .flatMap(reply -> reply.responses().get(table.name()).stream())
                        .map(item -> item.get("pk").s()))
                .containsExactlyInAnyOrderElementsOf(names);
        assertInvalid(
                () -> client.transactGetItems(read ->
                        read.transactItems(names.stream().map(this::getting).toList())),
                "larger than 4 MB");
    }

    @Test
    void aTransactionAppliesWholeOrSaysWhatStoppedIt() {
        table.put("pk", "guard", "v", 1);
        table.put("pk", "old", "v", "text");
        TransactWriteItem put = TransactWriteItem.builder()
                .put(write -> write.tableName(table.name()).item(item("pk", "new")))
                .build();
        TransactWriteItem delete = TransactWriteItem.builder()
                .delete(write -> write.tableName(table.name()).key(item("pk", "old")))
                .build();

        assertThatExceptionOfType(TransactionCanceledException.class)
                .isThrownBy(() ->
                        client.transactWriteItems(write -> write.transactItems(put, checking(2), adding(table, "old"))))
                .withMessageContaining("[None, ConditionalCheckFailed, ValidationError]")
                .satisfies(failure ->
                        assertThat(failure.cancellationReasons().get(1).item()).isEqualTo(item("pk", "guard", "v", 1)));
        assertThat(table.get("new")).isEmpty();
        client.transactWriteItems(write -> write.transactItems(put, checking(1), delete, adding(table, "sum")));

        assertThat(client.transactGetItems(read -> read.transactItems(getting("new"), getting("old"), getting("sum")))
                        .responses())
                .map(ItemResponse::item)
                .containsExactly(item("pk", "new"), Map.of(), item("pk", "sum", "v", 1));
    }

    @Test
    void aRepeatedTokenAppliesOnceForTenMinutes() {
        Consumer<String> add = key -> client.transactWriteItems(
                write -> write.clientRequestToken("token").transactItems(adding(table, key)));

        add.accept("sum");
        SERVER.advance(Duration.ofMinutes(10).minusMillis(1));
        add.accept("sum");
        assertThat(table.get("sum")).containsEntry("v", TestTable.value(1));
        assertThatExceptionOfType(IdempotentParameterMismatchException.class).isThrownBy(() -> add.accept("another"));

        SERVER.advance(Duration.ofMillis(1));
        add.accept("sum");
        assertThat(table.get("sum")).containsEntry("v", TestTable.value(2));
    }

    @Test
    void aTransactionKeepsToOneTableAndNamesEachItemOnce() {
        assertInvalid(
                () -> client.transactWriteItems(write -> write.transactItems(adding(table, "a"), adding(other, "b"))),
                "Khlong does not support transactions across tables");
        assertInvalid(
                () -> client.transactWriteItems(write -> write.transactItems(adding(table, "a"), adding(table, "a"))),
                "multiple operations on one item");

        assertThat(table.scan(scan -> {})).isEmpty();
    }

    private TransactGetItem getting(String key) {
        return TransactGetItem.builder()
                .get(get -> get.tableName(table.name()).key(item("pk", key)))
                .build();
    }

    private TransactWriteItem checking(int value) {
        return TransactWriteItem.builder()
                .conditionCheck(check -> check.tableName(table.name())
                        .key(item("pk", "guard"))
                        .conditionExpression("v = :v")
                        .expressionAttributeValues(item(":v", value))
                        .returnValuesOnConditionCheckFailure("ALL_OLD"))
                .build();
    }

    private static TransactWriteItem adding(TestTable table, String key) {
        return TransactWriteItem.builder()
                .update(update -> update.tableName(table.name())
                        .key(item("pk", key))
                        .updateExpression("ADD v :one")
                        .expressionAttributeValues(item(":one", 1)))
                .build();
    }

    @Test
    void repliesAreBoundedByTheirJsonAndNotByTheSizeOfTheirItems() {
        List<String> keys = IntStream.range(0, 12).mapToObj(i -> "k" + i).toList();
        keys.forEach(key -> table.put("pk", key, "v", "\u0001".repeat(300_000)));
        List<TransactGetItem> gets = keys.stream()
                .map(key -> TransactGetItem.builder()
                        .get(get -> get.tableName(table.name()).key(item("pk", key)))
                        .build())
                .toList();

        assertThat(client.batchGetItem(batch -> batch.requestItems(Map.of(table.name(), keys(keys.stream()))))
                        .unprocessedKeys())
                .isNotEmpty();
        assertThat(client.scan(scan -> scan.tableName(table.name())).items()).hasSizeLessThan(4);
        assertThat(table.scan(scan -> {})).hasSize(12);
        assertInvalid(() -> client.transactGetItems(call -> call.transactItems(gets)), "8 MB of JSON");
        assertThat(client.transactGetItems(call -> call.transactItems(gets.subList(0, 2)))
                        .responses())
                .hasSize(2);
    }

    @Test
    void aTransactionThatWouldSearchForSecondsIsRefused() {
        List<TransactWriteItem> checks = Stream.of("a", "b")
                .map(key -> TransactWriteItem.builder()
                        .conditionCheck(check -> check.tableName(table.name())
                                .key(item("pk", key))
                                .conditionExpression(String.join(" OR ", Collections.nCopies(200, "contains(v,:v)")))
                                .expressionAttributeValues(item(":v", "xy")))
                        .build())
                .toList();
        Stream.of("a", "b").forEach(key -> table.put("pk", key, "v", "x".repeat(400_000)));

        assertInvalid(() -> client.transactWriteItems(call -> call.transactItems(checks)), "can search at most");
    }
}
