package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.BatchGetItemInput;
import io.khlong.internal.tables.model.BatchGetItemOutput;
import io.khlong.internal.tables.model.BatchWriteItemInput;
import io.khlong.internal.tables.model.BatchWriteItemOutput;
import io.khlong.internal.tables.model.ConsumedCapacity;
import io.khlong.internal.tables.model.KeysAndAttributes;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.WriteRequest;
import io.khlong.internal.tables.rows.ConsumedUnits;
import io.khlong.internal.tables.table.ItemWrite;
import io.khlong.internal.tables.table.ReadItems;
import io.khlong.internal.tables.table.WriteBatch;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** BatchGetItem and BatchWriteItem, which can name several tables and are not atomic. */
record BatchOperations(Engine engine) {
    private static final int MAX_READS = 100;
    private static final int MAX_WRITES = 25;
    private static final long MAX_REPLY_BYTES = 16 << 20;
    private static final long BYTES_PER_TURN = 1 << 20;

    /** One table's share of a batch. The name is as the request gave it. */
    private record Part<T>(String name, Address table, List<T> entries) {}

    void register(Routes routes) {
        routes.add(TablesOperations.BATCH_GET_ITEM, (input, request) -> new BatchReader(input, request).readAll());
        routes.add(TablesOperations.BATCH_WRITE_ITEM, this::write);
    }

    private static <G, T> List<Part<T>> parts(
            Map<String, G> given, AwsRequest request, Function<G, List<T>> reader, String operation, int max) {
        List<Part<T>> parts = new ArrayList<>();
        given.forEach((name, each) ->
                parts.add(new Part<>(name, TableNames.resolve(name, request.caller()), reader.apply(each))));
        if (parts.stream().mapToInt(part -> part.entries.size()).sum() > max) {
            throw TableError.VALIDATION.because("Too many items requested for the " + operation + " call");
        }
        if (parts.stream().map(Part::table).distinct().count() < parts.size()) {
            throw TableError.VALIDATION.because("Each table can be named only once in a " + operation + " call");
        }
        return parts;
    }

    private CompletableFuture<BatchWriteItemOutput> write(BatchWriteItemInput input, AwsRequest request) {
        List<Part<ItemWrite>> parts = parts(
                input.requestItems(),
                request,
                writes -> writes.stream().map(BatchOperations::writeOf).toList(),
                "BatchWriteItem",
                MAX_WRITES);
        CapacityReport capacity = CapacityReport.ofWrite(input.returnConsumedCapacity());
        CompletableFuture<?> checked = parts.size() == 1
                ? completedFuture(parts)
                : all(parts, part -> engine.submit(part.table, new WriteBatch(part.entries, true)));
        return checked.thenCompose(passed -> all(
                        parts,
                        part -> apply(part.table, part.entries)
                                .thenApply(units -> Optional.ofNullable(capacity.of(part.name, units)))))
                .thenApply(reports -> new BatchWriteItemOutput(
                        Map.of(),
                        null,
                        unlessEmpty(reports.stream().flatMap(Optional::stream).toList())));
    }

    private static ItemWrite writeOf(WriteRequest write) {
        if ((write.putRequest() == null) == (write.deleteRequest() == null)) {
            throw TableError.VALIDATION.because("A WriteRequest must have exactly one of PutRequest and DeleteRequest");
        }
        return write.putRequest() != null
                ? ItemWrite.plain(
                        ItemWrite.Kind.PUT,
                        AttributeValues.readItem(write.putRequest().item()))
                : ItemWrite.plain(
                        ItemWrite.Kind.DELETE,
                        AttributeValues.read(
                                requireNonNull(write.deleteRequest()).key()));
    }

    private CompletableFuture<ConsumedUnits> apply(Address table, List<ItemWrite> writes) {
        return engine.submit(table, new WriteBatch(writes, false))
                .thenCompose(applied -> applied.count() == writes.size()
                        ? completedFuture(applied.units())
                        : apply(table, writes.subList(applied.count(), writes.size()))
                                .thenApply(applied.units()::plus));
    }

    private static <T, R> CompletableFuture<List<R>> all(List<T> parts, Function<T, CompletableFuture<R>> work) {
        List<CompletableFuture<R>> results = parts.stream().map(work).toList();
        return CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> results.stream().map(CompletableFuture::join).toList());
    }

    private static <T> @Nullable List<T> unlessEmpty(List<T> list) {
        return list.isEmpty() ? null : list;
    }

    /** Reads one table after another until the reply is full. The keys that are left go back as unprocessed. */
    private final class BatchReader {
        private final BatchGetItemInput input;
        private final List<Part<ReadItems.Wanted>> parts;
        private final Map<String, List<Map<String, AttributeValue>>> responses = new LinkedHashMap<>();
        private final Map<String, KeysAndAttributes> unprocessed = new LinkedHashMap<>();
        private final List<ConsumedCapacity> reports = new ArrayList<>();
        private long bytesLeft;

        BatchReader(BatchGetItemInput input, AwsRequest request) {
            this.input = input;
            this.parts = parts(input.requestItems(), request, BatchReader::wantedIn, "BatchGetItem", MAX_READS);
            long keys = parts.stream().mapToInt(part -> part.entries.size()).sum();
            this.bytesLeft = request.reserveReply(Math.min(MAX_REPLY_BYTES, keys * Items.MAX_BYTES));
        }

        private static List<ReadItems.Wanted> wantedIn(KeysAndAttributes given) {
            RequestExpressions expressions = new RequestExpressions(given.expressionAttributeNames(), null);
            PathTree projection = expressions.projection(given.projectionExpression(), given.attributesToGet());
            return expressions.finish(given.keys().stream()
                    .map(key -> new ReadItems.Wanted(AttributeValues.read(key), projection))
                    .toList());
        }

        CompletableFuture<BatchGetItemOutput> readAll() {
            CompletableFuture<Done> read = completedFuture(Done.DONE);
            for (Part<ReadItems.Wanted> part : parts) {
                read = read.thenCompose(done -> read(part, 0, new ArrayList<>(), ConsumedUnits.NONE));
            }
            return read.thenApply(done -> new BatchGetItemOutput(responses, unprocessed, unlessEmpty(reports)));
        }

        private CompletableFuture<Done> read(
                Part<ReadItems.Wanted> part, int from, List<StoredItem> items, ConsumedUnits units) {
            int end = part.entries.size();
            if (from < end && bytesLeft > 0) {
                return engine.submit(
                                part.table,
                                new ReadItems(
                                        part.entries.subList(from, end), Math.min(bytesLeft, BYTES_PER_TURN), false))
                        .thenCompose(found -> {
                            int taken = 0;
                            for (; taken < found.items().size() && bytesLeft > 0; taken++) {
                                StoredItem item = found.items().get(taken);
                                if (item != null) {
                                    items.add(item);
                                    bytesLeft -= item.jsonBytes();
                                }
                            }
                            return read(part, from + taken, items, units.plus(found.units()));
                        });
            }
            KeysAndAttributes given = requireNonNull(input.requestItems().get(part.name));
            responses.put(part.name, AttributeValues.shown(items));
            if (from < end) {
                unprocessed.put(
                        part.name,
                        given.toBuilder().keys(given.keys().subList(from, end)).build());
            }
            Optional.ofNullable(CapacityReport.ofRead(input.returnConsumedCapacity(), given.consistentRead())
                            .of(part.name, units))
                    .ifPresent(reports::add);
            return completedFuture(Done.DONE);
        }
    }
}
