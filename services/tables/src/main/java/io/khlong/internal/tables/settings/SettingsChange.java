package io.khlong.internal.tables.settings;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.tables.item.TableError;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one call sets. Null leaves a setting as it is.
 *
 * @param kmsKey empty to ask for none
 * @param indexThroughput by the names of existing indexes
 */
public record SettingsChange(
        @Nullable Boolean onDemand,
        Throughput throughput,
        @Nullable String tableClass,
        @Nullable Boolean deletionProtection,
        @Nullable String kmsKey,
        List<IndexSettings> createdIndexes,
        List<String> deletedIndexes,
        Map<String, Throughput> indexThroughput) {
    private static final int MAX_INDEXES = 20;
    private static final int MAX_INCLUDED_ATTRIBUTES = 100;

    /** Refuses a change that would leave the settings inconsistent. */
    public TableSettings applyTo(TableSettings old, long now) {
        boolean nowOnDemand = requireNonNullElse(onDemand, old.onDemand());
        String key = kmsKey == null ? old.kmsKey() : kmsKey;
        TableSettings changed = new TableSettings(
                old.keys(),
                indexesAfter(old, nowOnDemand),
                nowOnDemand,
                nowOnDemand && !old.onDemand() ? now : old.onDemandSince(),
                old.throughput().changedBy(throughput, nowOnDemand),
                tableClass == null ? old.tableClass() : tableClass,
                requireNonNullElse(deletionProtection, old.deletionProtection()),
                "".equals(key) ? null : key);
        checkBilling(changed);
        checkIndexes(changed);
        return changed;
    }

    private List<IndexSettings> indexesAfter(TableSettings old, boolean nowOnDemand) {
        Map<String, IndexSettings> byName = new LinkedHashMap<>();
        old.indexes().forEach(index -> byName.put(index.name(), index));
        Stream.concat(deletedIndexes.stream(), indexThroughput.keySet().stream())
                .filter(name -> !byName.containsKey(name))
                .forEach(name -> {
                    throw TableError.RESOURCE_NOT_FOUND.because(
                            "Requested resource not found: Index: " + name + " not found");
                });
        for (IndexSettings index : createdIndexes) {
            if (byName.put(index.name(), index) != null) {
                throw TableError.VALIDATION.because("Attempting to create an index which already exists");
            }
        }
        deletedIndexes.forEach(byName::remove);
        return byName.values().stream()
                .map(index -> index.with(index.throughput().changedBy(askedFor(index), nowOnDemand)))
                .toList();
    }

    private Throughput askedFor(IndexSettings index) {
        return createdIndexes.stream()
                .filter(created -> created.name().equals(index.name()))
                .map(IndexSettings::throughput)
                .findFirst()
                .orElse(indexThroughput.getOrDefault(index.name(), Throughput.NONE));
    }

    private void checkBilling(TableSettings changed) {
        if (changed.onDemand() && throughput.provisioned().isSet()) {
            throw TableError.invalidParameter(
                    "Neither ReadCapacityUnits nor WriteCapacityUnits can be specified when BillingMode is PAY_PER_REQUEST");
        }
        if (!changed.onDemand() && !changed.throughput().provisioned().isSet()) {
            throw TableError.invalidParameter(
                    "ReadCapacityUnits and WriteCapacityUnits must both be specified when BillingMode is PROVISIONED");
        }
        boolean limited = throughput.onDemandLimit().isSet();
        for (IndexSettings index : changed.indexes()) {
            limited |= askedFor(index).onDemandLimit().isSet();
            if (changed.onDemand() && askedFor(index).provisioned().isSet()) {
                throw TableError.invalidParameter("ProvisionedThroughput should not be specified for index: "
                        + index.name() + " when BillingMode is PAY_PER_REQUEST");
            }
            if (!changed.onDemand() && !index.throughput().provisioned().isSet()) {
                throw TableError.invalidParameter("ProvisionedThroughput must be specified for index: " + index.name());
            }
        }
        if (limited && !changed.onDemand()) {
            throw TableError.invalidParameter("OnDemandThroughput cannot be specified when BillingMode is PROVISIONED");
        }
    }

    private static void checkIndexes(TableSettings changed) {
        if (changed.indexes().size() > MAX_INDEXES) {
            throw TableError.invalidParameter(
                    "GlobalSecondaryIndex count exceeds the per-table limit of " + MAX_INDEXES);
        }
        if (changed.indexes().stream()
                        .mapToInt(index -> index.included().size())
                        .sum()
                > MAX_INCLUDED_ATTRIBUTES) {
            throw TableError.invalidParameter(
                    "Number of projected attributes in all indexes exceeds limit of " + MAX_INCLUDED_ATTRIBUTES);
        }
        Set<String> names = new HashSet<>();
        for (KeySchema.Attribute attribute : changed.keyAttributes()) {
            if (!names.add(attribute.name())) {
                throw TableError.invalidParameter("Cannot change the type of the key attribute " + attribute.name());
            }
        }
    }
}
