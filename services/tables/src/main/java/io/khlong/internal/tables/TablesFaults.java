package io.khlong.internal.tables;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.BatchGetItemInput;
import io.khlong.internal.tables.model.BatchGetItemOutput;
import io.khlong.internal.tables.model.BatchWriteItemInput;
import io.khlong.internal.tables.model.BatchWriteItemOutput;
import io.khlong.internal.tables.model.KeysAndAttributes;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.WriteRequest;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.ErrorCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How the calls on tables fail on demand. A batch's entries fail as they do on AWS: they come back unprocessed. */
final class TablesFaults implements ServiceFaults {
    @Override
    public RuntimeException throttling(String operation, String reason) {
        boolean onItems = operation.contains("Item") || operation.equals("Query") || operation.equals("Scan");
        return (onItems ? TablesErrors.PROVISIONED_THROUGHPUT_EXCEEDED : TablesErrors.THROTTLING).because(reason);
    }

    @Override
    public ErrorCode internalError() {
        return TablesErrors.INTERNAL_SERVER_ERROR;
    }

    @Override
    public Set<String> batchOperations() {
        return Set.of("BatchGetItem", "BatchWriteItem");
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        CompletableFuture<O> write = call.when(TablesOperations.BATCH_WRITE_ITEM, typed -> write(typed, faults));
        return write != null
                ? write
                : requireNonNull(call.when(TablesOperations.BATCH_GET_ITEM, typed -> get(typed, faults)));
    }

    private static CompletableFuture<BatchWriteItemOutput> write(
            AwsCall<BatchWriteItemInput, BatchWriteItemOutput> call, EntryFaults faults) {
        EntryFaults.Split<Map.Entry<String, WriteRequest>> split =
                split(call.input().requestItems(), writes -> writes, faults);
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder()
                                .requestItems(byTable(spared))
                                .build(),
                        new BatchWriteItemOutput(Map.of(), null, null))
                .thenApply(output -> output.toBuilder()
                        .unprocessedItems(byTable(requireNonNull(split.addTo(List.of(), (entry, code) -> entry))))
                        .build());
    }

    private static CompletableFuture<BatchGetItemOutput> get(
            AwsCall<BatchGetItemInput, BatchGetItemOutput> call, EntryFaults faults) {
        Map<String, KeysAndAttributes> asked = call.input().requestItems();
        Function<List<Map.Entry<String, Map<String, AttributeValue>>>, Map<String, KeysAndAttributes>> askingFor =
                keys -> {
                    Map<String, KeysAndAttributes> parts = new LinkedHashMap<>();
                    byTable(keys)
                            .forEach((table, own) -> parts.put(
                                    table,
                                    requireNonNull(asked.get(table)).toBuilder()
                                            .keys(own)
                                            .build()));
                    return parts;
                };
        EntryFaults.Split<Map.Entry<String, Map<String, AttributeValue>>> split =
                split(asked, KeysAndAttributes::keys, faults);
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder()
                                .requestItems(askingFor.apply(spared))
                                .build(),
                        new BatchGetItemOutput(Map.of(), Map.of(), null))
                .thenApply(output -> output.toBuilder()
                        .unprocessedKeys(askingFor.apply(requireNonNull(split.addTo(
                                entriesOf(requireNonNull(output.unprocessedKeys()), KeysAndAttributes::keys),
                                (entry, code) -> entry))))
                        .build());
    }

    private static <P, E> EntryFaults.Split<Map.Entry<String, E>> split(
            Map<String, P> parts, Function<P, List<E>> entries, EntryFaults faults) {
        return faults.split(entriesOf(parts, entries), TablesErrors.PROVISIONED_THROUGHPUT_EXCEEDED.shape());
    }

    private static <P, E> List<Map.Entry<String, E>> entriesOf(Map<String, P> parts, Function<P, List<E>> entries) {
        return parts.entrySet().stream()
                .flatMap(part -> entries.apply(part.getValue()).stream().map(entry -> Map.entry(part.getKey(), entry)))
                .toList();
    }

    private static <E> Map<String, List<E>> byTable(List<Map.Entry<String, E>> entries) {
        return entries.stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }
}
