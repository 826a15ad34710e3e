package io.khlong.internal.system.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.TestServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** A table of a test's own, whose partition key is the string {@code pk} and whose sort key, if any, is {@code sk}. */
record TestTable(DynamoDbClient client, String name) {
    static TestTable create(DynamoDbClient client) {
        return create(client, null);
    }

    static TestTable create(DynamoDbClient client, ScalarAttributeType sortType) {
        TestTable table = new TestTable(client, TestServer.uniqueName());
        client.createTable(request(table.name, sortType).build());
        return table;
    }

    static CreateTableRequest.Builder request(String name, ScalarAttributeType sortType) {
        CreateTableRequest.Builder request =
                CreateTableRequest.builder().tableName(name).billingMode(BillingMode.PAY_PER_REQUEST);
        return sortType == null
                ? request.keySchema(keySchema("pk")).attributeDefinitions(defined("pk", ScalarAttributeType.S))
                : request.keySchema(keySchema("pk", "sk"))
                        .attributeDefinitions(defined("pk", ScalarAttributeType.S), defined("sk", sortType));
    }

    static List<KeySchemaElement> keySchema(String... names) {
        return IntStream.range(0, names.length)
                .mapToObj(i -> KeySchemaElement.builder()
                        .attributeName(names[i])
                        .keyType(i == 0 ? KeyType.HASH : KeyType.RANGE)
                        .build())
                .toList();
    }

    static AttributeDefinition defined(String name, ScalarAttributeType type) {
        return AttributeDefinition.builder()
                .attributeName(name)
                .attributeType(type)
                .build();
    }

    /** Names and values in turn. A value is a string, a number or an attribute value. */
    static Map<String, AttributeValue> item(Object... namesAndValues) {
        Map<String, AttributeValue> item = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            item.put((String) namesAndValues[i], value(namesAndValues[i + 1]));
        }
        return item;
    }

    static AttributeValue value(Object value) {
        if (value instanceof AttributeValue ready) {
            return ready;
        }
        return value instanceof Number ? fromN(value.toString()) : fromS((String) value);
    }

    static void assertInvalid(Runnable call, String message) {
        assertThatExceptionOfType(DynamoDbException.class)
                .isThrownBy(call::run)
                .withMessageContaining(message)
                .satisfies(
                        error -> assertThat(error.awsErrorDetails().errorCode()).isEqualTo("ValidationException"));
    }

    void put(Object... namesAndValues) {
        client.putItem(put -> put.tableName(name).item(item(namesAndValues)));
    }

    void putAll(List<Map<String, AttributeValue>> items) {
        for (int from = 0; from < items.size(); from += 25) {
            List<WriteRequest> writes =
                    items.stream().skip(from).limit(25).map(TestTable::toPut).toList();
            assertThat(client.batchWriteItem(batch -> batch.requestItems(Map.of(name, writes)))
                            .unprocessedItems())
                    .isEmpty();
        }
    }

    static WriteRequest toPut(Map<String, AttributeValue> item) {
        return WriteRequest.builder().putRequest(put -> put.item(item)).build();
    }

    /** Empty if there is no such item. */
    Map<String, AttributeValue> get(String pk) {
        return client.getItem(get -> get.tableName(name).key(item("pk", pk))).item();
    }

    UpdateItemResponse update(String pk, Consumer<UpdateItemRequest.Builder> rest) {
        return client.updateItem(update -> rest.accept(update.tableName(name).key(item("pk", pk))));
    }

    List<Map<String, AttributeValue>> scan(Consumer<ScanRequest.Builder> rest) {
        return client.scanPaginator(scan -> rest.accept(scan.tableName(name))).items().stream()
                .toList();
    }

    List<Map<String, AttributeValue>> query(Consumer<QueryRequest.Builder> rest) {
        return client.queryPaginator(query -> rest.accept(query.tableName(name))).items().stream()
                .toList();
    }

    TableDescription describe() {
        return client.describeTable(describe -> describe.tableName(name)).table();
    }

    /** Its keys are strings. */
    @SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
    UpdateTableResponse addIndex(String index, Consumer<Projection.Builder> projection, String... keys) {
        return client.updateTable(update -> update.tableName(name)
                .attributeDefinitions(Stream.of(keys)
                        .map(key -> defined(key, ScalarAttributeType.S))
                        .toList())
                .globalSecondaryIndexUpdates(change -> change.create(create ->
                        create.indexName(index).keySchema(keySchema(keys)).projection(projection))));
    }

    void awaitIndexes() {
        Await.until(
                "the backfill ends",
                () -> describe().globalSecondaryIndexes().stream()
                        .allMatch(index -> index.indexStatus() == IndexStatus.ACTIVE));
    }

    void setTimeToLive(String attribute, boolean enabled) {
        client.updateTimeToLive(update -> update.tableName(name)
                .timeToLiveSpecification(ttl -> ttl.attributeName(attribute).enabled(enabled)));
    }
}
