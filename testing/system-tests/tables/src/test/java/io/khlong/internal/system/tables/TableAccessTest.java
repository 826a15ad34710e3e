package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.wire.aws.Operation;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

@SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
class TableAccessTest {
    private static final String ARN = "arn:aws:dynamodb:us-east-1:" + Keys.OWNERS_ACCOUNT + ":table/leases";
    private static final String DENIED = "is not authorized to perform";

    @RegisterExtension
    static final TestServer SERVER = Keys.server(Keys.limited("worker", Keys.OWNERS_ACCOUNT, """
            {'Effect':'Allow','Action':['dynamodb:PutItem','dynamodb:BatchGetItem','dynamodb:CreateTable'],'Resource':'%1$s'},
            {'Effect':'Allow','Action':'dynamodb:Scan','Resource':'%1$s/index/*'}""".formatted(ARN)));

    private static DynamoDbClient as(String key) {
        return SERVER.client(DynamoDbClient.builder(), key, Clients.REGION);
    }

    @BeforeAll
    static void createTheOwnersTable() {
        DynamoDbClient owner = as(Keys.OWNER);
        owner.createTable(TestTable.request("leases", null).build());
        new TestTable(owner, "leases").addIndex("by-owner", projection -> projection.projectionType("ALL"), "owner");
    }

    /** By name, each aimed at the owner's table. */
    private static Map<String, Runnable> callsOn(DynamoDbClient client) {
        Map<String, AttributeValue> key = item("pk", "a");
        Map<String, Runnable> calls = new HashMap<>();
        calls.put(
                "BatchGetItem",
                () -> client.batchGetItem(call -> call.requestItems(Map.of(
                        ARN, KeysAndAttributes.builder().keys(List.of(key)).build()))));
        calls.put(
                "BatchWriteItem",
                () -> client.batchWriteItem(call -> call.requestItems(Map.of(ARN, List.of(TestTable.toPut(key))))));
        calls.put(
                "CreateTable",
                () -> client.createTable(TestTable.request(ARN, null).build()));
        calls.put(
                "DeleteItem",
                () -> client.deleteItem(call -> call.tableName(ARN).key(key)));
        calls.put("DeleteTable", () -> client.deleteTable(call -> call.tableName(ARN)));
        calls.put("DescribeContinuousBackups", () -> client.describeContinuousBackups(call -> call.tableName(ARN)));
        calls.put("DescribeTable", () -> client.describeTable(call -> call.tableName(ARN)));
        calls.put("DescribeTimeToLive", () -> client.describeTimeToLive(call -> call.tableName(ARN)));
        calls.put("GetItem", () -> client.getItem(call -> call.tableName(ARN).key(key)));
        calls.put("ListTagsOfResource", () -> client.listTagsOfResource(call -> call.resourceArn(ARN)));
        calls.put("PutItem", () -> client.putItem(call -> call.tableName(ARN).item(key)));
        calls.put("Query", () -> client.query(call -> call.tableName(ARN).indexName("by-owner")));
        calls.put("Scan", () -> client.scan(call -> call.tableName(ARN)));
        calls.put(
                "TagResource",
                () -> client.tagResource(
                        call -> call.resourceArn(ARN).tags(tag -> tag.key("k").value("v"))));
        calls.put(
                "TransactGetItems",
                () -> client.transactGetItems(call -> call.transactItems(
                        entry -> entry.get(get -> get.tableName(ARN).key(key)))));
        calls.put(
                "TransactWriteItems",
                () -> client.transactWriteItems(call -> call.transactItems(
                        entry -> entry.delete(delete -> delete.tableName(ARN).key(key)))));
        calls.put(
                "UntagResource",
                () -> client.untagResource(call -> call.resourceArn(ARN).tagKeys("k")));
        calls.put(
                "UpdateContinuousBackups",
                () -> client.updateContinuousBackups(call -> call.tableName(ARN)
                        .pointInTimeRecoverySpecification(recovery -> recovery.pointInTimeRecoveryEnabled(false))));
        calls.put(
                "UpdateItem",
                () -> client.updateItem(call -> call.tableName(ARN).key(key)));
        calls.put(
                "UpdateTable",
                () -> client.updateTable(call -> call.tableName(ARN).deletionProtectionEnabled(true)));
        calls.put("UpdateTimeToLive", () -> new TestTable(client, ARN).setTimeToLive("expires", true));
        return calls;
    }

    @Test
    void everyOperationAnswersToTheKeysPolicy() throws IllegalAccessException {
        DynamoDbClient powerless = as(Keys.POWERLESS);
        Map<String, Runnable> calls = callsOn(powerless);
        calls.put("ListTables", powerless::listTables);
        calls.put("DescribeLimits", powerless::describeLimits);

        for (Field constant : TablesOperations.class.getFields()) {
            String operation = ((Operation<?, ?>) constant.get(null)).name();
            assertThat(calls).containsKey(operation);
            assertThatThrownBy(calls.get(operation)::run).as(operation).hasMessageContaining(DENIED);
        }
    }

    @Test
    void noOperationReachesAnotherAccount() {
        DynamoDbClient stranger = as(Keys.STRANGER);

        callsOn(stranger)
                .forEach((operation, call) ->
                        assertThatThrownBy(call::run).as(operation).hasMessageContaining(DENIED));
        assertThat(stranger.listTables().tableNames()).isEmpty();
    }

    @Test
    void aPolicyIsAskedAboutEachTableIndexAndPartOfATransaction() {
        DynamoDbClient worker = as("worker");
        Map<String, Runnable> calls = callsOn(worker);
        KeysAndAttributes key =
                KeysAndAttributes.builder().keys(List.of(item("pk", "a"))).build();

        worker.transactWriteItems(call -> call.transactItems(
                entry -> entry.put(put -> put.tableName("leases").item(item("pk", "a", "owner", "w")))));
        assertThat(worker.scan(scan -> scan.tableName("leases").indexName("by-owner"))
                        .count())
                .isEqualTo(1);

        assertThatThrownBy(calls.get("Scan")::run).hasMessageContaining(DENIED);
        assertThatThrownBy(calls.get("TransactWriteItems")::run).hasMessageContaining("dynamodb:DeleteItem");
        assertThatThrownBy(() -> worker.batchGetItem(
                        call -> call.requestItems(new TreeMap<>(Map.of("leases", key, "other", key)))))
                .hasMessageContaining("table/other");
        assertThatThrownBy(() -> worker.createTable(TestTable.request("leases", null)
                        .tags(tag -> tag.key("k").value("v"))
                        .build()))
                .hasMessageContaining("dynamodb:TagResource");
    }

    @Test
    void aServerThatCannotEncryptRefusesATableThatAsksForKms() {
        TestTable.assertInvalid(
                () -> as(Keys.OWNER)
                        .createTable(TestTable.request("secret", null)
                                .sseSpecification(sse -> sse.enabled(true))
                                .build()),
                "--encryption-key-file");
    }
}
