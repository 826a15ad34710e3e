package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.CancellationReason;
import io.khlong.internal.tables.model.ConsumedCapacity;
import io.khlong.internal.tables.model.DeleteItemInput;
import io.khlong.internal.tables.model.DeleteItemOutput;
import io.khlong.internal.tables.model.GetItemInput;
import io.khlong.internal.tables.model.GetItemOutput;
import io.khlong.internal.tables.model.PutItemInput;
import io.khlong.internal.tables.model.PutItemOutput;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.UpdateItemInput;
import io.khlong.internal.tables.model.UpdateItemOutput;
import io.khlong.internal.tables.table.ItemWrite;
import io.khlong.internal.tables.table.ItemWrite.Kind;
import io.khlong.internal.tables.table.ItemWrite.Returned;
import io.khlong.internal.tables.table.ReadItems;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The calls on one item. Every read is consistent, whatever it asks for. */
record ItemOperations(Engine engine) {
    static final String CONDITION_FAILED = "The conditional request failed";

    void register(Routes routes) {
        routes.add(TablesOperations.GET_ITEM, this::get);
        routes.add(TablesOperations.PUT_ITEM, this::put);
        routes.add(TablesOperations.UPDATE_ITEM, this::update);
        routes.add(TablesOperations.DELETE_ITEM, this::delete);
    }

    private CompletableFuture<GetItemOutput> get(GetItemInput input, AwsRequest request) {
        Address table = TableNames.resolve(input.tableName(), request.caller());
        RequestExpressions expressions = new RequestExpressions(input.expressionAttributeNames(), null);
        ReadItems.Wanted wanted = expressions.finish(new ReadItems.Wanted(
                AttributeValues.read(input.key()),
                expressions.projection(input.projectionExpression(), input.attributesToGet())));
        CapacityReport capacity = CapacityReport.ofRead(input.returnConsumedCapacity(), input.consistentRead());
        return engine.submit(table, new ReadItems(List.of(wanted), 0, false))
                .thenApply(found -> new GetItemOutput(
                        AttributeValues.shown(found.items().get(0)), capacity.of(input.tableName(), found.units())));
    }

    private CompletableFuture<PutItemOutput> put(PutItemInput input, AwsRequest request) {
        RequestExpressions expressions =
                new RequestExpressions(input.expressionAttributeNames(), input.expressionAttributeValues());
        ItemWrite write = expressions.finish(new ItemWrite(
                Kind.PUT,
                AttributeValues.readItem(input.item()),
                null,
                expressions.condition(input.conditionExpression(), input.expected(), input.conditionalOperator()),
                oldOrNone(input.returnValues()),
                showsOld(input.returnValuesOnConditionCheckFailure())));
        return submit(
                input.tableName(),
                request,
                write,
                input.returnConsumedCapacity(),
                (shown, capacity) -> new PutItemOutput(shown, capacity, null));
    }

    private CompletableFuture<UpdateItemOutput> update(UpdateItemInput input, AwsRequest request) {
        RequestExpressions expressions =
                new RequestExpressions(input.expressionAttributeNames(), input.expressionAttributeValues());
        ItemWrite write = expressions.finish(new ItemWrite(
                Kind.UPDATE,
                AttributeValues.read(input.key()),
                expressions.update(input.updateExpression(), input.attributeUpdates()),
                expressions.condition(input.conditionExpression(), input.expected(), input.conditionalOperator()),
                Returned.valueOf(requireNonNullElse(input.returnValues(), "NONE")),
                showsOld(input.returnValuesOnConditionCheckFailure())));
        return submit(
                input.tableName(),
                request,
                write,
                input.returnConsumedCapacity(),
                (shown, capacity) -> new UpdateItemOutput(shown, capacity, null));
    }

    private CompletableFuture<DeleteItemOutput> delete(DeleteItemInput input, AwsRequest request) {
        RequestExpressions expressions =
                new RequestExpressions(input.expressionAttributeNames(), input.expressionAttributeValues());
        ItemWrite write = expressions.finish(new ItemWrite(
                Kind.DELETE,
                AttributeValues.read(input.key()),
                null,
                expressions.condition(input.conditionExpression(), input.expected(), input.conditionalOperator()),
                oldOrNone(input.returnValues()),
                showsOld(input.returnValuesOnConditionCheckFailure())));
        return submit(
                input.tableName(),
                request,
                write,
                input.returnConsumedCapacity(),
                (shown, capacity) -> new DeleteItemOutput(shown, capacity, null));
    }

    private interface Output<O> {
        O of(@Nullable Map<String, AttributeValue> shown, @Nullable ConsumedCapacity capacity);
    }

    private <O> CompletableFuture<O> submit(
            String table, AwsRequest request, ItemWrite write, @Nullable String capacity, Output<O> output) {
        return engine.submit(TableNames.resolve(table, request.caller()), write).thenApply(outcome -> {
            Map<String, AttributeValue> shown = AttributeValues.shown(outcome.shown());
            if (!outcome.conditionHeld()) {
                throw failed(shown);
            }
            return output.of(shown, CapacityReport.ofWrite(capacity).of(table, outcome.units()));
        });
    }

    /** With an item, AWS spells it {@code Message}, unlike its model: a recording shows it. A reason has that form. */
    private static AwsException failed(@Nullable Map<String, AttributeValue> item) {
        AwsException error = TablesErrors.CONDITIONAL_CHECK_FAILED.because(CONDITION_FAILED);
        return item == null
                ? error
                : error.carrying(CancellationReason.SHAPE, new CancellationReason(item, null, CONDITION_FAILED));
    }

    private static Returned oldOrNone(@Nullable String returnValues) {
        Returned returned = Returned.valueOf(requireNonNullElse(returnValues, "NONE"));
        if (returned != Returned.NONE && returned != Returned.ALL_OLD) {
            throw TableError.VALIDATION.because("ReturnValues can only be ALL_OLD or NONE");
        }
        return returned;
    }

    static boolean showsOld(@Nullable String onFailure) {
        return "ALL_OLD".equals(onFailure);
    }
}
