package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.assertInvalid;
import static io.khlong.internal.system.tables.TestTable.defined;
import static io.khlong.internal.system.tables.TestTable.item;
import static io.khlong.internal.system.tables.TestTable.keySchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.ListTablesResponse;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.dynamodb.model.Tag;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;

@SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
class TableManagementTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final DynamoDbClient client = SERVER.client(DynamoDbClient.builder());
    private final String name = TestServer.uniqueName();
    private final String arn = RawAws.arn("dynamodb", "table/" + name);
    private final TestTable table = new TestTable(client, name);

    private TableDescription create(Consumer<CreateTableRequest.Builder> settings) {
        return client.createTable(
                        TestTable.request(name, null).applyMutation(settings).build())
                .tableDescription();
    }

    private static Tag tag(String key, String value) {
        return Tag.builder().key(key).value(value).build();
    }

    @Test
    void aTableIsUsableAtOnceAndOutlivesARestartWithAllThatItHas() {
        TableDescription created = create(request -> request.tags(tag("team", "a"))
                .tableClass("STANDARD_INFREQUENT_ACCESS")
                .deletionProtectionEnabled(true)
                .onDemandThroughput(limit -> limit.maxReadRequestUnits(5L)));
        table.put("pk", "a", "owner", "w");
        table.addIndex("by-owner", projection -> projection.projectionType("ALL"), "owner");
        table.setTimeToLive("expires", true);
        TableDescription before = table.describe();

        SERVER.restart();

        DynamoDbClient later = SERVER.client(DynamoDbClient.builder());
        assertThat(List.of(created.tableStatus(), before.tableStatus()))
                .containsExactly(TableStatus.CREATING, TableStatus.ACTIVE);
        assertThat(new TestTable(later, arn).describe())
                .isEqualTo(before)
                .returns(1L, TableDescription::itemCount)
                .returns(9L, TableDescription::tableSizeBytes)
                .returns(5L, known -> known.onDemandThroughput().maxReadRequestUnits());
        assertThat(new TestTable(later, name).scan(scan -> scan.indexName("by-owner")))
                .containsExactly(item("pk", "a", "owner", "w"));
        assertThat(later.listTagsOfResource(list -> list.resourceArn(arn)).tags())
                .containsExactly(tag("team", "a"));
        assertThat(later.describeTimeToLive(describe -> describe.tableName(name))
                        .timeToLiveDescription()
                        .attributeName())
                .isEqualTo("expires");
        assertThat(later.describeContinuousBackups(describe -> describe.tableName(name))
                        .continuousBackupsDescription()
                        .pointInTimeRecoveryDescription()
                        .pointInTimeRecoveryStatusAsString())
                .isEqualTo("DISABLED");
    }

    @Test
    void aDeletedTableSharesNothingWithTheNextOfItsName() {
        create(request -> request.deletionProtectionEnabled(true));
        table.put("pk", "a");
        assertThatExceptionOfType(ResourceInUseException.class).isThrownBy(() -> create(request -> {}));
        assertInvalid(() -> client.deleteTable(delete -> delete.tableName(name)), "protected against deletion");

        client.updateTable(update -> update.tableName(name).deletionProtectionEnabled(false));
        assertThat(client.deleteTable(delete -> delete.tableName(name))
                        .tableDescription()
                        .tableStatus())
                .isEqualTo(TableStatus.DELETING);
        assertThatExceptionOfType(ResourceNotFoundException.class).isThrownBy(table::describe);
        create(request -> {});

        assertThat(table.get("a")).isEmpty();
    }

    @Test
    void tablesAreListedInPagesForEachRegion() {
        DynamoDbClient elsewhere = SERVER.client(DynamoDbClient.builder(), "test", "eu-west-1");
        create(request -> {});
        Stream.of("ccc", "aaa", "bbb")
                .forEach(each ->
                        elsewhere.createTable(TestTable.request(each, null).build()));

        assertThat(elsewhere.listTablesPaginator(list -> list.limit(2)))
                .map(ListTablesResponse::tableNames)
                .containsExactly(List.of("aaa", "bbb"), List.of("ccc"));
    }

    @Test
    void billingIndexesAndTagsChange() {
        create(request -> request.tags(tag("a", "1"), tag("b", "1")));
        table.addIndex("by-owner", projection -> projection.projectionType("ALL"), "owner");
        table.put("pk", "a", "owner", "w");
        Consumer<UpdateTableRequest.Builder> provisioned = update -> update.tableName(name)
                .billingMode("PROVISIONED")
                .provisionedThroughput(units -> units.readCapacityUnits(3L).writeCapacityUnits(4L));

        assertInvalid(
                () -> client.updateTable(provisioned), "ProvisionedThroughput must be specified for index: by-owner");
        client.updateTable(provisioned.andThen(update ->
                update.globalSecondaryIndexUpdates(change -> change.delete(delete -> delete.indexName("by-owner")))));
        client.tagResource(add -> add.resourceArn(arn).tags(tag("b", "2")));
        client.untagResource(remove -> remove.resourceArn(arn).tagKeys("a"));

        assertThat(table.describe())
                .returns(4L, known -> known.provisionedThroughput().writeCapacityUnits())
                .returns(false, TableDescription::hasGlobalSecondaryIndexes)
                .returns(List.of(defined("pk", ScalarAttributeType.S)), TableDescription::attributeDefinitions);
        assertThat(client.listTagsOfResource(list -> list.resourceArn(arn)).tags())
                .containsExactly(tag("b", "2"));

        client.updateTable(update -> update.tableName(name).billingMode("PAY_PER_REQUEST"));
        table.addIndex("by-owner", projection -> projection.projectionType("ALL"), "holder");
        assertThat(table.scan(scan -> scan.indexName("by-owner")))
                .as("an index with the name of a deleted one")
                .isEmpty();
    }

    @Test
    void anItemExpiresWhenItsSecondHasPassedUnlessThatIsTurnedOff() {
        create(request -> {});
        long now = table.describe().creationDateTime().getEpochSecond();
        table.put("pk", "soon", "expires", now + 10);
        table.put("pk", "later", "expires", now + 100);
        table.setTimeToLive("expires", true);
        assertInvalid(() -> table.setTimeToLive("expires", true), "TimeToLive is already enabled");

        SERVER.advance(Duration.ofSeconds(10));
        assertThat(table.get("soon")).isNotEmpty();
        SERVER.advance(Duration.ofSeconds(1));
        assertThat(table.get("soon")).isEmpty();

        table.setTimeToLive("expires", false);
        SERVER.advance(Duration.ofDays(1));
        assertThat(table.get("later")).isNotEmpty();
    }

    @Test
    void anInconsistentDefinitionIsRefused() {
        assertInvalid(
                () -> create(request -> request.tableName("a b c")), "Member must satisfy regular expression pattern");
        assertInvalid(
                () -> create(request -> request.keySchema(keySchema("pk", "sk"))),
                "not defined in AttributeDefinitions");
        assertInvalid(
                () -> create(request -> request.attributeDefinitions(
                        defined("pk", ScalarAttributeType.S), defined("x", ScalarAttributeType.S))),
                "does not exactly match");
        assertInvalid(
                () -> create(request -> request.billingMode("PROVISIONED")),
                "must both be specified when BillingMode is PROVISIONED");
        assertInvalid(
                () -> create(request -> request.provisionedThroughput(
                        units -> units.readCapacityUnits(1L).writeCapacityUnits(1L))),
                "Neither ReadCapacityUnits nor WriteCapacityUnits");
        assertThatExceptionOfType(ResourceNotFoundException.class).isThrownBy(table::describe);
    }

    @Test
    void whatKhlongLacksIsRefusedByName() {
        assertInvalid(
                () -> create(request -> request.streamSpecification(
                        stream -> stream.streamEnabled(true).streamViewType("NEW_IMAGE"))),
                "does not support streams");
        assertInvalid(
                () -> create(request -> request.localSecondaryIndexes(index -> index.indexName("local")
                        .keySchema(keySchema("pk", "x"))
                        .projection(all -> all.projectionType("ALL")))),
                "does not support local secondary indexes");
        assertInvalid(() -> create(request -> request.resourcePolicy("{}")), "does not support resource policies");
        create(request -> request.streamSpecification(stream -> stream.streamEnabled(false)));

        assertInvalid(
                () -> client.updateTable(update -> update.tableName(name)
                        .replicaUpdates(replica -> replica.create(in -> in.regionName("eu-west-1")))),
                "does not support global tables");
        assertInvalid(
                () -> client.updateContinuousBackups(update -> update.tableName(name)
                        .pointInTimeRecoverySpecification(recovery -> recovery.pointInTimeRecoveryEnabled(true))),
                "does not support point-in-time recovery");
        assertThatThrownBy(() -> client.executeStatement(execute -> execute.statement("SELECT * FROM t")))
                .hasMessageContaining("does not support PartiQL");
        assertThatThrownBy(() ->
                        client.createBackup(backup -> backup.tableName(name).backupName("backup")))
                .hasMessageContaining("does not support backups");
    }
}
