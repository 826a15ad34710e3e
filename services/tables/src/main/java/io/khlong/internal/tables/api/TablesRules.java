package io.khlong.internal.tables.api;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.tables.model.BatchGetItemInput;
import io.khlong.internal.tables.model.BatchWriteItemInput;
import io.khlong.internal.tables.model.CreateTableInput;
import io.khlong.internal.tables.model.ListTablesInput;
import io.khlong.internal.tables.model.TransactGetItemsInput;
import io.khlong.internal.tables.model.TransactWriteItemsInput;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import java.util.List;
import java.util.function.Function;

/** The permissions that the operations on tables need. A table has no policy of its own, so only its account reaches it. */
final class TablesRules implements AccessRules {
    private static final ErrorCode ACCESS_DENIED = ErrorCode.of("AccessDeniedException", 400);

    @Override
    public ErrorCode denial() {
        return ACCESS_DENIED;
    }

    @Override
    public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
        String action = operation.name();
        Function<String, Permission> onNamed = name -> on(action, name, caller);
        if (input instanceof BatchGetItemInput batch) {
            return batch.requestItems().keySet().stream().map(onNamed).toList();
        }
        if (input instanceof BatchWriteItemInput batch) {
            return batch.requestItems().keySet().stream().map(onNamed).toList();
        }
        // As on AWS, a transaction needs the permission for each thing that it does, and none of its own.
        if (input instanceof TransactGetItemsInput transaction) {
            return transaction.transactItems().stream()
                    .map(item -> on("GetItem", item.get().tableName(), caller))
                    .distinct()
                    .toList();
        }
        if (input instanceof TransactWriteItemsInput transaction) {
            return transaction.transactItems().stream()
                    .map(TransactionOperations::entryOf)
                    .map(entry -> on(entry.action(), entry.tableName(), caller))
                    .distinct()
                    .toList();
        }
        if (input instanceof CreateTableInput create
                && create.tags() != null
                && !create.tags().isEmpty()) {
            return List.of(onNamed.apply(create.tableName()), on("TagResource", create.tableName(), caller));
        }
        if (input instanceof ListTablesInput) {
            return List.of(Permission.toList(qualified(action), Tables.RESOURCE_PREFIX, caller));
        }
        String name = operation.textOf(input, "TableName");
        if (name == null) {
            String arn = operation.textOf(input, "ResourceArn");
            return List.of(
                    arn == null
                            ? Permission.inAccount(qualified(action), caller)
                            : onNamed.apply(Tables.arn(TableNames.ofArn(arn))));
        }
        String index = operation.textOf(input, "IndexName");
        Address table = TableNames.resolve(name, caller);
        return List.of(Permission.ownersOnly(
                qualified(action), index == null ? Tables.arn(table) : Tables.indexArn(table, index), table.account()));
    }

    private static Permission on(String action, String name, Caller caller) {
        Address table = TableNames.resolve(name, caller);
        return Permission.ownersOnly(qualified(action), Tables.arn(table), table.account());
    }

    private static String qualified(String action) {
        return Tables.SERVICE + ":" + action;
    }
}
