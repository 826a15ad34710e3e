package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.model.ContinuousBackupsDescription;
import io.khlong.internal.tables.model.CreateTableInput;
import io.khlong.internal.tables.model.CreateTableOutput;
import io.khlong.internal.tables.model.DeleteTableInput;
import io.khlong.internal.tables.model.DeleteTableOutput;
import io.khlong.internal.tables.model.DescribeContinuousBackupsOutput;
import io.khlong.internal.tables.model.DescribeLimitsOutput;
import io.khlong.internal.tables.model.DescribeTableInput;
import io.khlong.internal.tables.model.DescribeTableOutput;
import io.khlong.internal.tables.model.DescribeTimeToLiveInput;
import io.khlong.internal.tables.model.DescribeTimeToLiveOutput;
import io.khlong.internal.tables.model.ListTablesInput;
import io.khlong.internal.tables.model.ListTablesOutput;
import io.khlong.internal.tables.model.ListTagsOfResourceInput;
import io.khlong.internal.tables.model.ListTagsOfResourceOutput;
import io.khlong.internal.tables.model.PointInTimeRecoveryDescription;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.Tag;
import io.khlong.internal.tables.model.TimeToLiveDescription;
import io.khlong.internal.tables.model.TimeToLiveSpecification;
import io.khlong.internal.tables.model.UpdateContinuousBackupsInput;
import io.khlong.internal.tables.model.UpdateContinuousBackupsOutput;
import io.khlong.internal.tables.model.UpdateTableInput;
import io.khlong.internal.tables.model.UpdateTableOutput;
import io.khlong.internal.tables.model.UpdateTimeToLiveInput;
import io.khlong.internal.tables.model.UpdateTimeToLiveOutput;
import io.khlong.internal.tables.settings.SettingsChange;
import io.khlong.internal.tables.table.TableCommands;
import io.khlong.internal.tables.table.TableInfo;
import io.khlong.internal.tables.table.TableMachine;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The calls on tables as a whole. */
record TableOperations(Engine engine) {
    private static final int MAX_LISTED = 100;
    private static final ContinuousBackupsDescription NO_BACKUPS = new ContinuousBackupsDescription(
            "DISABLED", new PointInTimeRecoveryDescription("DISABLED", null, null, null));
    /** AWS's defaults. Nothing here enforces them. */
    private static final DescribeLimitsOutput LIMITS = new DescribeLimitsOutput(80_000L, 80_000L, 40_000L, 40_000L);

    void register(Routes routes) {
        routes.add(TablesOperations.CREATE_TABLE, this::create);
        routes.add(TablesOperations.DESCRIBE_TABLE, this::describe);
        routes.add(TablesOperations.UPDATE_TABLE, this::update);
        routes.add(TablesOperations.DELETE_TABLE, this::delete);
        routes.add(TablesOperations.LIST_TABLES, this::list);
        routes.add(TablesOperations.DESCRIBE_TIME_TO_LIVE, this::describeTimeToLive);
        routes.add(TablesOperations.UPDATE_TIME_TO_LIVE, this::updateTimeToLive);
        routes.add(
                TablesOperations.DESCRIBE_CONTINUOUS_BACKUPS,
                (input, request) ->
                        backupsOf(input.tableName(), request).thenApply(DescribeContinuousBackupsOutput::new));
        routes.add(TablesOperations.UPDATE_CONTINUOUS_BACKUPS, this::updateBackups);
        routes.add(TablesOperations.DESCRIBE_LIMITS, (input, request) -> completedFuture(LIMITS));
        routes.add(
                TablesOperations.TAG_RESOURCE,
                (input, request) -> retag(input.resourceArn(), SettingsReader.tags(input.tags()), List.of()));
        routes.add(
                TablesOperations.UNTAG_RESOURCE,
                (input, request) -> retag(input.resourceArn(), Map.of(), input.tagKeys()));
        routes.add(TablesOperations.LIST_TAGS_OF_RESOURCE, this::listTags);
    }

    private CompletableFuture<CreateTableOutput> create(CreateTableInput input, AwsRequest request) {
        Address table = TableNames.resolve(input.tableName(), request.caller());
        return engine.submit(table, SettingsReader.read(input, table))
                .thenApply(info -> new CreateTableOutput(TableDescriptions.created(table, info)));
    }

    private CompletableFuture<DescribeTableOutput> describe(DescribeTableInput input, AwsRequest request) {
        Address table = TableNames.resolve(input.tableName(), request.caller());
        return infoOf(table).thenApply(info -> new DescribeTableOutput(TableDescriptions.current(table, info)));
    }

    private CompletableFuture<UpdateTableOutput> update(UpdateTableInput input, AwsRequest request) {
        Address table = TableNames.resolve(input.tableName(), request.caller());
        SettingsChange change = SettingsReader.read(input, table);
        return engine.submit(table, new TableCommands.Change(change))
                .thenApply(changed -> new UpdateTableOutput(TableDescriptions.updated(table, changed, change)));
    }

    private CompletableFuture<DeleteTableOutput> delete(DeleteTableInput input, AwsRequest request) {
        Address table = TableNames.resolve(input.tableName(), request.caller());
        return engine.submit(table, new TableCommands.Delete())
                .thenApply(info -> new DeleteTableOutput(TableDescriptions.deleted(table, info)));
    }

    private CompletableFuture<ListTablesOutput> list(ListTablesInput input, AwsRequest request) {
        NameIndex tables =
                Tables.all(request.caller().account(), request.caller().region());
        return engine.read(store -> tables.page(
                        store, "", input.exclusiveStartTableName(), requireNonNullElse(input.limit(), MAX_LISTED)))
                .thenApply(page -> new ListTablesOutput(
                        page.items().stream().map(NameIndex.Item::name).toList(), page.hasMore() ? page.last() : null));
    }

    private CompletableFuture<DescribeTimeToLiveOutput> describeTimeToLive(
            DescribeTimeToLiveInput input, AwsRequest request) {
        return infoOf(TableNames.resolve(input.tableName(), request.caller()))
                .thenApply(info -> new DescribeTimeToLiveOutput(new TimeToLiveDescription(
                        info.timeToLive() == null ? "DISABLED" : "ENABLED", info.timeToLive())));
    }

    private CompletableFuture<UpdateTimeToLiveOutput> updateTimeToLive(
            UpdateTimeToLiveInput input, AwsRequest request) {
        TimeToLiveSpecification wanted = input.timeToLiveSpecification();
        return engine.submit(
                        TableNames.resolve(input.tableName(), request.caller()),
                        new TableCommands.SetTimeToLive(AttributeValues.name(wanted.attributeName()), wanted.enabled()))
                .thenApply(done -> new UpdateTimeToLiveOutput(wanted));
    }

    private CompletableFuture<UpdateContinuousBackupsOutput> updateBackups(
            UpdateContinuousBackupsInput input, AwsRequest request) {
        if (input.pointInTimeRecoverySpecification().pointInTimeRecoveryEnabled()) {
            throw RefusedFeatures.of(
                    "point-in-time recovery or other " + RefusedFeatures.BACKUPS, RefusedFeatures.BACKUP_ADVICE);
        }
        return backupsOf(input.tableName(), request).thenApply(UpdateContinuousBackupsOutput::new);
    }

    private CompletableFuture<ContinuousBackupsDescription> backupsOf(String name, AwsRequest request) {
        Address table = TableNames.resolve(name, request.caller());
        return ifMissing(infoOf(table), TablesErrors.TABLE_NOT_FOUND.because("Table not found: " + table.name()))
                .thenApply(info -> NO_BACKUPS);
    }

    private CompletableFuture<NoOutput> retag(String arn, Map<String, String> added, List<String> removed) {
        return onTagged(arn, new TableCommands.Retag(added, removed)).thenApply(done -> NoOutput.NO_OUTPUT);
    }

    private CompletableFuture<ListTagsOfResourceOutput> listTags(ListTagsOfResourceInput input, AwsRequest request) {
        if (input.nextToken() != null) {
            throw TableError.VALIDATION.because("Invalid NextToken: all of a table's tags come in one page");
        }
        return onTagged(input.resourceArn(), new TableCommands.Describe())
                .thenApply(info -> new ListTagsOfResourceOutput(
                        info.tags().byKey().entrySet().stream()
                                .map(tag -> new Tag(tag.getKey(), tag.getValue()))
                                .toList(),
                        null));
    }

    private <R> CompletableFuture<R> onTagged(String arn, Command<TableMachine, R> command) {
        return ifMissing(
                engine.submit(TableNames.ofArn(arn), command),
                TablesErrors.RESOURCE_NOT_FOUND.because(
                        "Requested resource not found: ResourceArn: " + arn + " not found"));
    }

    private CompletableFuture<TableInfo> infoOf(Address table) {
        return engine.submit(table, new TableCommands.Describe());
    }

    private static <R> CompletableFuture<R> ifMissing(CompletableFuture<R> reply, AwsException error) {
        return reply.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                Failures.causeOf(failure) instanceof Rejection rejection
                                && rejection.reason() == TableError.RESOURCE_NOT_FOUND
                        ? error
                        : failure));
    }
}
