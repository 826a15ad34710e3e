package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.ValueType;
import io.khlong.internal.tables.model.AttributeDefinition;
import io.khlong.internal.tables.model.CreateTableInput;
import io.khlong.internal.tables.model.GlobalSecondaryIndexUpdate;
import io.khlong.internal.tables.model.KeySchemaElement;
import io.khlong.internal.tables.model.OnDemandThroughput;
import io.khlong.internal.tables.model.Projection;
import io.khlong.internal.tables.model.ProvisionedThroughput;
import io.khlong.internal.tables.model.SSESpecification;
import io.khlong.internal.tables.model.StreamSpecification;
import io.khlong.internal.tables.model.Tag;
import io.khlong.internal.tables.model.UpdateTableInput;
import io.khlong.internal.tables.model.WarmThroughput;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.KeySchema;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.settings.Throughput;
import io.khlong.internal.tables.table.TableCommands;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the settings in CreateTable and UpdateTable, and checks all that does not depend on the table. */
final class SettingsReader {
    private static final long NO_LIMIT = -1;
    private final Map<String, ValueType> types = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    private SettingsReader(@Nullable List<AttributeDefinition> definitions) {
        for (AttributeDefinition definition : listed(definitions)) {
            if (types.put(
                            AttributeValues.name(definition.attributeName()),
                            ValueType.valueOf(definition.attributeType()))
                    != null) {
                throw TableError.VALIDATION.because("Cannot have two attributes with the same name");
            }
        }
    }

    static TableCommands.Create read(CreateTableInput input, Address table) {
        RefusedFeatures.refuseIf(
                !listed(input.localSecondaryIndexes()).isEmpty(),
                "LocalSecondaryIndexes, and use a global index",
                "local secondary indexes");
        RefusedFeatures.refuseIf(input.resourcePolicy() != null, "ResourcePolicy", RefusedFeatures.POLICIES);
        RefusedFeatures.refuseIf(
                input.globalTableSourceArn() != null, "GlobalTableSourceArn", RefusedFeatures.GLOBAL_TABLES);
        refuseShared(input.streamSpecification(), input.globalTableSettingsReplicationMode());
        if (input.keySchema() == null || input.attributeDefinitions() == null) {
            throw TableError.VALIDATION.because("CreateTable needs both KeySchema and AttributeDefinitions");
        }
        if (input.globalSecondaryIndexes() != null
                && input.globalSecondaryIndexes().isEmpty()) {
            throw TableError.invalidParameter("List of GlobalSecondaryIndexes is empty");
        }
        SettingsReader reader = new SettingsReader(input.attributeDefinitions());
        KeySchema keys = reader.keys(input.keySchema());
        List<IndexSettings> indexes = listed(input.globalSecondaryIndexes()).stream()
                .map(index -> reader.index(
                        index.indexName(),
                        index.keySchema(),
                        index.projection(),
                        throughput(index.provisionedThroughput(), index.onDemandThroughput(), index.warmThroughput())))
                .toList();
        requireDistinct(indexes.stream().map(IndexSettings::name), "Duplicate index name: ");
        if (reader.used.size() < reader.types.size()) {
            throw TableError.invalidParameter(
                    indexes.isEmpty()
                            ? "Number of attributes in KeySchema does not exactly match number of attributes defined in AttributeDefinitions"
                            : "Some AttributeDefinitions are not used. AttributeDefinitions: "
                                    + shown(reader.types.keySet()) + ", keys used: "
                                    + shown(new TreeSet<>(reader.used)));
        }
        SettingsChange settings = new SettingsChange(
                onDemand(input.billingMode()),
                throughput(input.provisionedThroughput(), input.onDemandThroughput(), input.warmThroughput()),
                input.tableClass(),
                input.deletionProtectionEnabled(),
                kmsKey(input.sseSpecification(), table),
                indexes,
                List.of(),
                Map.of());
        return new TableCommands.Create(keys, settings, tags(listed(input.tags())));
    }

    static SettingsChange read(UpdateTableInput input, Address table) {
        RefusedFeatures.refuseIf(input.replicaUpdates() != null, "ReplicaUpdates", RefusedFeatures.GLOBAL_TABLES);
        RefusedFeatures.refuseIf(
                input.globalTableWitnessUpdates() != null, "GlobalTableWitnessUpdates", RefusedFeatures.GLOBAL_TABLES);
        RefusedFeatures.refuseIf(
                input.multiRegionConsistency() != null, "MultiRegionConsistency", RefusedFeatures.GLOBAL_TABLES);
        refuseShared(input.streamSpecification(), input.globalTableSettingsReplicationMode());
        if (input.equals(UpdateTableInput.builder()
                .tableName(input.tableName())
                .attributeDefinitions(input.attributeDefinitions())
                .build())) {
            throw TableError.VALIDATION.because(
                    "At least one of ProvisionedThroughput, BillingMode, UpdateStreamEnabled, GlobalSecondaryIndexUpdates or SSESpecification or ReplicaUpdates is required");
        }
        SettingsReader reader = new SettingsReader(input.attributeDefinitions());
        List<IndexSettings> created = new ArrayList<>();
        List<String> deleted = new ArrayList<>();
        List<Map.Entry<String, Throughput>> updated = new ArrayList<>();
        for (GlobalSecondaryIndexUpdate each : listed(input.globalSecondaryIndexUpdates())) {
            if (each.create() == null && each.delete() == null && each.update() == null) {
                throw TableError.invalidParameter(
                        "One of GlobalSecondaryIndexUpdate.Update, GlobalSecondaryIndexUpdate.Create, GlobalSecondaryIndexUpdate.Delete must not be null");
            }
            Optional.ofNullable(each.create())
                    .ifPresent(index -> created.add(reader.index(
                            index.indexName(),
                            index.keySchema(),
                            index.projection(),
                            throughput(
                                    index.provisionedThroughput(),
                                    index.onDemandThroughput(),
                                    index.warmThroughput()))));
            Optional.ofNullable(each.delete()).ifPresent(index -> deleted.add(index.indexName()));
            Optional.ofNullable(each.update())
                    .ifPresent(index -> updated.add(Map.entry(
                            index.indexName(),
                            throughput(
                                    index.provisionedThroughput(),
                                    index.onDemandThroughput(),
                                    index.warmThroughput()))));
        }
        requireDistinct(
                Stream.of(
                                created.stream().map(IndexSettings::name),
                                deleted.stream(),
                                updated.stream().map(Map.Entry::getKey))
                        .flatMap(names -> names),
                "Only one global secondary index update per index is allowed simultaneously. Index: ");
        return new SettingsChange(
                onDemand(input.billingMode()),
                throughput(input.provisionedThroughput(), input.onDemandThroughput(), input.warmThroughput()),
                input.tableClass(),
                input.deletionProtectionEnabled(),
                kmsKey(input.sseSpecification(), table),
                created,
                deleted,
                updated.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static void refuseShared(@Nullable StreamSpecification stream, @Nullable String replication) {
        RefusedFeatures.refuseIf(
                stream != null && stream.streamEnabled(), "StreamSpecification", RefusedFeatures.STREAMS);
        RefusedFeatures.refuseIf(
                replication != null && !replication.equals("DISABLED"),
                "GlobalTableSettingsReplicationMode",
                RefusedFeatures.GLOBAL_TABLES);
    }

    private KeySchema keys(List<KeySchemaElement> elements) {
        if (elements.size() > 2) {
            throw RefusedFeatures.of(
                    "keys of more than two attributes", "A KeySchema has one HASH key, and perhaps one RANGE key.");
        }
        if (!elements.get(0).keyType().equals("HASH")) {
            throw TableError.VALIDATION.because("Invalid KeySchema: The first KeySchemaElement is not a HASH key type");
        }
        if (elements.size() == 2 && !elements.get(1).keyType().equals("RANGE")) {
            throw TableError.VALIDATION.because(
                    "Invalid KeySchema: The second KeySchemaElement is not a RANGE key type");
        }
        List<String> names =
                elements.stream().map(KeySchemaElement::attributeName).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw TableError.VALIDATION.because(
                    "Both the Hash Key and the Range Key element in the KeySchema have the same name");
        }
        if (!types.keySet().containsAll(names)) {
            throw TableError.invalidParameter(
                    "Some index key attributes are not defined in AttributeDefinitions. Keys: " + names
                            + ", AttributeDefinitions: " + shown(types.keySet()));
        }
        used.addAll(names);
        return new KeySchema(names.stream()
                .map(name -> new KeySchema.Attribute(name, requireNonNull(types.get(name))))
                .toList());
    }

    private IndexSettings index(
            String name, List<KeySchemaElement> keys, Projection projection, Throughput throughput) {
        String type = projection.projectionType();
        if (type == null) {
            throw TableError.invalidParameter("Unknown ProjectionType: null");
        }
        List<String> included = listed(projection.nonKeyAttributes()).stream()
                .map(AttributeValues::name)
                .toList();
        if (included.isEmpty() == type.equals("INCLUDE")) {
            throw TableError.invalidParameter("ProjectionType is " + type + ", but NonKeyAttributes is "
                    + (included.isEmpty() ? "not " : "") + "specified");
        }
        return new IndexSettings(name, keys(keys), type.equals("ALL"), included, throughput);
    }

    private static void requireDistinct(Stream<String> names, String complaint) {
        Set<String> seen = new HashSet<>();
        names.forEach(name -> {
            if (!seen.add(name)) {
                throw TableError.invalidParameter(complaint + name);
            }
        });
    }

    private static @Nullable Boolean onDemand(@Nullable String billingMode) {
        return billingMode == null ? null : billingMode.equals("PAY_PER_REQUEST");
    }

    private static Throughput throughput(
            @Nullable ProvisionedThroughput provisioned,
            @Nullable OnDemandThroughput limit,
            @Nullable WarmThroughput warm) {
        return new Throughput(
                provisioned == null
                        ? Throughput.Rates.NONE
                        : rates(provisioned.readCapacityUnits(), provisioned.writeCapacityUnits(), 0),
                limit == null
                        ? Throughput.Rates.NONE
                        : rates(limit.maxReadRequestUnits(), limit.maxWriteRequestUnits(), NO_LIMIT),
                warm == null ? Throughput.Rates.NONE : rates(warm.readUnitsPerSecond(), warm.writeUnitsPerSecond(), 0));
    }

    private static Throughput.Rates rates(@Nullable Long read, @Nullable Long write, long least) {
        long reads = requireNonNullElse(read, 0L);
        long writes = requireNonNullElse(write, 0L);
        if (Math.min(reads, writes) < least) {
            throw TableError.invalidParameter("A throughput cannot be " + Math.min(reads, writes));
        }
        return new Throughput.Rates(reads, writes);
    }

    private static @Nullable String kmsKey(@Nullable SSESpecification encryption, Address table) {
        if (encryption == null) {
            return null;
        }
        if (!Boolean.TRUE.equals(encryption.enabled())) {
            if (encryption.kmsMasterKeyId() != null || encryption.sseType() != null) {
                throw TableError.invalidParameter(
                        "SSEType and KMSMasterKeyId can not be specified unless Enabled is true");
            }
            return "";
        }
        if ("AES256".equals(encryption.sseType())) {
            throw TableError.invalidParameter("SSEType AES256 is not supported");
        }
        String key = requireNonNullElse(encryption.kmsMasterKeyId(), "alias/aws/dynamodb");
        if (!Alphabet.VISIBLE.spells(key, 2048)) {
            throw TableError.invalidParameter("KMSMasterKeyId must be 1 to 2048 printable characters");
        }
        return key.startsWith("arn:")
                ? key
                : new Arn("kms", table.region(), table.account(), key.startsWith("alias/") ? key : "key/" + key)
                        .toString();
    }

    static Map<String, String> tags(List<Tag> tags) {
        Map<String, String> byKey = new LinkedHashMap<>();
        tags.forEach(tag -> byKey.put(tag.key(), tag.value()));
        return byKey;
    }

    private static String shown(Set<String> names) {
        return Excerpt.of(names.toString());
    }

    private static <T> List<T> listed(@Nullable List<T> list) {
        return requireNonNullElse(list, List.of());
    }
}
