package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.model.CancellationReason;
import io.khlong.internal.tables.model.ConditionCheck;
import io.khlong.internal.tables.model.Delete;
import io.khlong.internal.tables.model.Get;
import io.khlong.internal.tables.model.ItemResponse;
import io.khlong.internal.tables.model.Put;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.TransactGetItem;
import io.khlong.internal.tables.model.TransactGetItemsInput;
import io.khlong.internal.tables.model.TransactGetItemsOutput;
import io.khlong.internal.tables.model.TransactWriteItem;
import io.khlong.internal.tables.model.TransactWriteItemsInput;
import io.khlong.internal.tables.model.TransactWriteItemsOutput;
import io.khlong.internal.tables.model.TransactionCanceledException;
import io.khlong.internal.tables.model.Update;
import io.khlong.internal.tables.table.ItemWrite;
import io.khlong.internal.tables.table.ItemWrite.Kind;
import io.khlong.internal.tables.table.ReadItems;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.tables.table.WriteTransaction;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.json.JsonSink;
import io.khlong.internal.wire.shape.MapShape;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Transactions. A table is one machine, so one that stays within a table is simply one turn. */
record TransactionOperations(Engine engine) {
    /** What the four kinds of entry in a TransactWriteItems have in common. */
    record Entry(String action, String tableName, Supplier<ItemWrite> write) {}

    void register(Routes routes) {
        routes.add(TablesOperations.TRANSACT_GET_ITEMS, this::get);
        routes.add(TablesOperations.TRANSACT_WRITE_ITEMS, this::write);
    }

    private CompletableFuture<TransactGetItemsOutput> get(TransactGetItemsInput input, AwsRequest request) {
        List<Get> gets =
                input.transactItems().stream().map(TransactGetItem::get).toList();
        Address table = onlyTable(gets.stream().map(Get::tableName), request);
        List<ReadItems.Wanted> wanted = gets.stream()
                .map(get -> {
                    RequestExpressions expressions = new RequestExpressions(get.expressionAttributeNames(), null);
                    return expressions.finish(new ReadItems.Wanted(
                            AttributeValues.read(get.key()), expressions.projection(get.projectionExpression(), null)));
                })
                .toList();
        long room = request.reserveReply(gets.size() == 1 ? Items.MAX_BYTES : WriteTransaction.MAX_JSON_BYTES);
        return engine.submit(table, new ReadItems(wanted, 0, true))
                .thenApply(found -> fitting(found, room))
                .thenApply(found -> new TransactGetItemsOutput(
                        CapacityReport.ofTransaction(
                                input.returnConsumedCapacity(),
                                false,
                                gets.get(0).tableName(),
                                found.units()),
                        AttributeValues.lazily(
                                found.items().size(),
                                i -> new ItemResponse(
                                        AttributeValues.shown(found.items().get(i))))));
    }

    /** A transaction's reply cannot end early, as a batch's does. One item always fits, as it does in GetItem. */
    private static ReadItems.Found fitting(ReadItems.Found found, long room) {
        long bytes = found.items().stream()
                .filter(Objects::nonNull)
                .mapToLong(StoredItem::jsonBytes)
                .sum();
        if (bytes <= room || found.items().size() == 1) {
            return found;
        }
        throw bytes > WriteTransaction.MAX_JSON_BYTES
                ? TableError.VALIDATION.because(
                        "A transaction can read at most 8 MB of JSON. Read fewer items, or give a projection")
                : TablesErrors.THROTTLING.because("The server has too many large replies under way. Please retry.");
    }

    private CompletableFuture<TransactWriteItemsOutput> write(TransactWriteItemsInput input, AwsRequest request) {
        List<Entry> entries = input.transactItems().stream()
                .map(TransactionOperations::entryOf)
                .toList();
        Address table = onlyTable(entries.stream().map(Entry::tableName), request);
        List<ItemWrite> writes =
                entries.stream().map(entry -> entry.write.get()).toList();
        return engine.submit(table, new WriteTransaction(writes, input.clientRequestToken(), digestOf(input)))
                .thenApply(outcome -> {
                    if (!outcome.obstacles().isEmpty()) {
                        throw cancelled(writes.size(), outcome.obstacles());
                    }
                    return new TransactWriteItemsOutput(
                            CapacityReport.ofTransaction(
                                    input.returnConsumedCapacity(), true, entries.get(0).tableName, outcome.units()),
                            null);
                });
    }

    private static Address onlyTable(Stream<String> names, AwsRequest request) {
        List<Address> tables = names.map(name -> TableNames.resolve(name, request.caller()))
                .distinct()
                .toList();
        if (tables.size() > 1) {
            throw RefusedFeatures.of(
                    "transactions across tables",
                    "This one names " + Tables.arn(tables.get(0)) + " and " + Tables.arn(tables.get(1)) + ".");
        }
        return tables.get(0);
    }

    static Entry entryOf(TransactWriteItem item) {
        List<Entry> entries = new ArrayList<>(1);
        Put put = item.put();
        if (put != null) {
            entries.add(new Entry(
                    "PutItem",
                    put.tableName(),
                    () -> write(
                            Kind.PUT,
                            AttributeValues.readItem(put.item()),
                            null,
                            put.conditionExpression(),
                            new RequestExpressions(put.expressionAttributeNames(), put.expressionAttributeValues()),
                            put.returnValuesOnConditionCheckFailure())));
        }
        Update update = item.update();
        if (update != null) {
            entries.add(new Entry(
                    "UpdateItem",
                    update.tableName(),
                    () -> write(
                            Kind.UPDATE,
                            AttributeValues.read(update.key()),
                            update.updateExpression(),
                            update.conditionExpression(),
                            new RequestExpressions(
                                    update.expressionAttributeNames(), update.expressionAttributeValues()),
                            update.returnValuesOnConditionCheckFailure())));
        }
        Delete delete = item.delete();
        if (delete != null) {
            entries.add(new Entry(
                    "DeleteItem",
                    delete.tableName(),
                    () -> write(
                            Kind.DELETE,
                            AttributeValues.read(delete.key()),
                            null,
                            delete.conditionExpression(),
                            new RequestExpressions(
                                    delete.expressionAttributeNames(), delete.expressionAttributeValues()),
                            delete.returnValuesOnConditionCheckFailure())));
        }
        ConditionCheck check = item.conditionCheck();
        if (check != null) {
            entries.add(new Entry(
                    "ConditionCheckItem",
                    check.tableName(),
                    () -> write(
                            Kind.CHECK,
                            AttributeValues.read(check.key()),
                            null,
                            check.conditionExpression(),
                            new RequestExpressions(check.expressionAttributeNames(), check.expressionAttributeValues()),
                            check.returnValuesOnConditionCheckFailure())));
        }
        if (entries.size() != 1) {
            throw TableError.VALIDATION.because("TransactItems can only contain one of Check, Put, Update or Delete");
        }
        return entries.get(0);
    }

    private static ItemWrite write(
            Kind kind,
            Map<String, Value> attributes,
            @Nullable String update,
            @Nullable String condition,
            RequestExpressions expressions,
            @Nullable String onFailure) {
        return expressions.finish(new ItemWrite(
                kind,
                attributes,
                update == null ? null : expressions.update(update, null),
                expressions.condition(condition, null, null),
                ItemWrite.Returned.NONE,
                ItemOperations.showsOld(onFailure)));
    }

    /** A retry can list an item's attributes in another order, so maps are sorted first. */
    private static byte[] digestOf(TransactWriteItemsInput input) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Json.write(
                text,
                json -> TransactWriteItemsInput.SHAPE.write(
                        new JsonSink(json) {
                            @Override
                            public <V> void map(MapShape<V> shape, Map<String, V> entries) {
                                super.map(shape, new TreeMap<>(entries));
                            }
                        },
                        input));
        return Digests.sha256(text.toByteArray());
    }

    private static AwsException cancelled(int count, Map<Integer, WriteTransaction.Obstacle> obstacles) {
        String message = IntStream.range(0, count)
                .mapToObj(i -> codeOf(obstacles.get(i)))
                .collect(Collectors.joining(
                        ", ", "Transaction cancelled, please refer cancellation reasons for specific reasons [", "]"));
        List<CancellationReason> reasons = AttributeValues.lazily(count, i -> {
            WriteTransaction.Obstacle obstacle = obstacles.get(i);
            return obstacle == null
                    ? new CancellationReason(null, codeOf(null), null)
                    : new CancellationReason(
                            AttributeValues.shown(obstacle.shown()),
                            codeOf(obstacle),
                            requireNonNullElse(obstacle.invalid(), ItemOperations.CONDITION_FAILED));
        });
        return TablesErrors.TRANSACTION_CANCELED
                .because(message)
                .carrying(TransactionCanceledException.SHAPE, new TransactionCanceledException(message, reasons));
    }

    private static String codeOf(WriteTransaction.@Nullable Obstacle obstacle) {
        if (obstacle == null) {
            return "None";
        }
        return obstacle.invalid() == null ? "ConditionalCheckFailed" : "ValidationError";
    }
}
