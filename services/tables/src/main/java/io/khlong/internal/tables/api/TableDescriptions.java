package io.khlong.internal.tables.api;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.tables.model.AttributeDefinition;
import io.khlong.internal.tables.model.BillingModeSummary;
import io.khlong.internal.tables.model.GlobalSecondaryIndexDescription;
import io.khlong.internal.tables.model.GlobalSecondaryIndexWarmThroughputDescription;
import io.khlong.internal.tables.model.KeySchemaElement;
import io.khlong.internal.tables.model.OnDemandThroughput;
import io.khlong.internal.tables.model.Projection;
import io.khlong.internal.tables.model.ProvisionedThroughputDescription;
import io.khlong.internal.tables.model.SSEDescription;
import io.khlong.internal.tables.model.TableClassSummary;
import io.khlong.internal.tables.model.TableDescription;
import io.khlong.internal.tables.model.TableWarmThroughputDescription;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.settings.TableSettings;
import io.khlong.internal.tables.settings.Throughput;
import io.khlong.internal.tables.table.TableCommands;
import io.khlong.internal.tables.table.TableInfo;
import io.khlong.internal.tables.table.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes tables as AWS does. A change here takes effect at once, but its own reply shows the passing state that
 * AWS's does, such as CREATING.
 */
final class TableDescriptions {
    /** What AWS shows for an on-demand table that has asked for nothing. */
    private static final Throughput.Rates USUAL_WARMTH = new Throughput.Rates(12_000, 4_000);

    private static final String ACTIVE = "ACTIVE";
    private static final String CREATING = "CREATING";
    private static final String UPDATING = "UPDATING";
    private static final String DELETING = "DELETING";

    private TableDescriptions() {}

    static TableDescription current(Address table, TableInfo info) {
        return whole(table, info, ACTIVE)
                .globalSecondaryIndexes(unlessEmpty(info.indexes().stream()
                        .map(index -> index.backfilling()
                                ? index(table, index, CREATING).backfilling(true)
                                : index(table, index, ACTIVE))))
                .build();
    }

    static TableDescription created(Address table, TableInfo info) {
        return whole(table, info, CREATING)
                .billingModeSummary(info.settings().onDemand() ? new BillingModeSummary("PAY_PER_REQUEST", null) : null)
                .globalSecondaryIndexes(
                        unlessEmpty(info.indexes().stream().map(index -> index(table, index, CREATING))))
                .build();
    }

    static TableDescription updated(Address table, TableCommands.Changed changed, SettingsChange change) {
        Stream<GlobalSecondaryIndexDescription.Builder> kept = changed.after().indexes().stream()
                .map(index -> index.backfilling()
                        ? index(table, index, CREATING).backfilling(false)
                        : index(
                                table,
                                index,
                                change.indexThroughput()
                                                .containsKey(index.settings().name())
                                        ? UPDATING
                                        : ACTIVE));
        Stream<GlobalSecondaryIndexDescription.Builder> deleted = changed.before().indexes().stream()
                .filter(index ->
                        change.deletedIndexes().contains(index.settings().name()))
                .map(index -> index(table, index, DELETING));
        boolean takesTime = change.onDemand() != null
                || change.throughput().provisioned().isSet()
                || change.tableClass() != null
                || !change.createdIndexes().isEmpty()
                || !change.deletedIndexes().isEmpty();
        return whole(table, changed.after(), takesTime ? UPDATING : ACTIVE)
                .globalSecondaryIndexes(unlessEmpty(Stream.concat(kept, deleted)))
                .build();
    }

    static TableDescription deleted(Address table, Optional<TableInfo> info) {
        return info.map(known -> whole(table, known, DELETING)
                        .attributeDefinitions(null)
                        .keySchema(null)
                        .creationDateTime(null))
                .orElseGet(() -> named(table, DELETING))
                .build();
    }

    private static TableDescription.Builder named(Address table, String status) {
        return TableDescription.builder()
                .tableName(table.name())
                .tableArn(Tables.arn(table))
                .tableStatus(status);
    }

    private static TableDescription.Builder whole(Address table, TableInfo info, String status) {
        TableSettings settings = info.settings();
        Throughput.Rates warm = warmth(settings.throughput(), status);
        return named(table, status)
                .tableId(info.id().toString())
                .creationDateTime(Instant.ofEpochMilli(info.createdAt()))
                .attributeDefinitions(settings.keyAttributes().stream()
                        .map(attribute -> new AttributeDefinition(
                                attribute.name(), attribute.type().name()))
                        .toList())
                .keySchema(keySchema(settings.keys()))
                .itemCount(info.items())
                .tableSizeBytes(info.bytes())
                .billingModeSummary(
                        settings.onDemandSince() == 0
                                ? null
                                : new BillingModeSummary(
                                        settings.onDemand() ? "PAY_PER_REQUEST" : "PROVISIONED",
                                        Instant.ofEpochMilli(settings.onDemandSince())))
                .provisionedThroughput(provisioned(settings.throughput()))
                .onDemandThroughput(onDemandLimit(settings.throughput()))
                .warmThroughput(
                        warm.isSet()
                                ? new TableWarmThroughputDescription(warm.read(), warm.write(), warmStatus(status))
                                : null)
                .tableClassSummary(
                        settings.tableClass() == null ? null : new TableClassSummary(settings.tableClass(), null))
                .sseDescription(
                        settings.kmsKey() == null
                                ? null
                                : new SSEDescription("ENABLED", "KMS", settings.kmsKey(), null))
                .deletionProtectionEnabled(settings.deletionProtection());
    }

    private static GlobalSecondaryIndexDescription.Builder index(Address table, TableInfo.Index index, String status) {
        IndexSettings settings = index.settings();
        Throughput.Rates warm = warmth(settings.throughput(), status);
        return GlobalSecondaryIndexDescription.builder()
                .indexName(settings.name())
                .indexArn(Tables.indexArn(table, settings.name()))
                .indexStatus(status)
                .keySchema(keySchema(settings.keys()))
                .projection(
                        settings.included().isEmpty()
                                ? new Projection(settings.holdsAll() ? "ALL" : "KEYS_ONLY", null)
                                : new Projection("INCLUDE", settings.included()))
                .itemCount(index.items())
                .indexSizeBytes(index.bytes())
                .provisionedThroughput(provisioned(settings.throughput()))
                .onDemandThroughput(onDemandLimit(settings.throughput()))
                .warmThroughput(
                        warm.isSet()
                                ? new GlobalSecondaryIndexWarmThroughputDescription(
                                        warm.read(), warm.write(), warmStatus(status))
                                : null);
    }

    private static List<KeySchemaElement> keySchema(KeySchema keys) {
        return keys.attributes().stream()
                .map(attribute ->
                        new KeySchemaElement(attribute.name(), attribute.equals(keys.partition()) ? "HASH" : "RANGE"))
                .toList();
    }

    private static ProvisionedThroughputDescription provisioned(Throughput throughput) {
        return new ProvisionedThroughputDescription(
                null,
                null,
                0L,
                throughput.provisioned().read(),
                throughput.provisioned().write());
    }

    private static @Nullable OnDemandThroughput onDemandLimit(Throughput throughput) {
        Throughput.Rates limit = throughput.onDemandLimit();
        return limit.read() <= 0 && limit.write() <= 0
                ? null
                : new OnDemandThroughput(
                        limit.read() == 0 ? null : limit.read(), limit.write() == 0 ? null : limit.write());
    }

    private static Throughput.Rates warmth(Throughput throughput, String status) {
        boolean shown = throughput.warm().isSet() || status.equals(ACTIVE) || status.equals(UPDATING);
        return shown ? throughput.warm().or(throughput.provisioned()).or(USUAL_WARMTH) : Throughput.Rates.NONE;
    }

    private static String warmStatus(String status) {
        return status.equals(CREATING) ? UPDATING : ACTIVE;
    }

    private static @Nullable List<GlobalSecondaryIndexDescription> unlessEmpty(
            Stream<GlobalSecondaryIndexDescription.Builder> indexes) {
        List<GlobalSecondaryIndexDescription> built =
                indexes.map(GlobalSecondaryIndexDescription.Builder::build).toList();
        return built.isEmpty() ? null : built;
    }
}
