package io.khlong.internal.tables.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.tables.model.QueryInput;
import io.khlong.internal.tables.model.QueryOutput;
import io.khlong.internal.tables.model.ScanInput;
import io.khlong.internal.tables.model.ScanOutput;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.rows.ConsumedUnits;
import io.khlong.internal.tables.table.ItemRange;
import io.khlong.internal.tables.table.ReadSlice;
import io.khlong.internal.tables.table.ReadSlice.Select;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Query and Scan. A page is read in slices, between which the table serves other calls. */
record PageOperations(Engine engine) {
    private static final long PAGE_BYTES = 1 << 20;
    /** A page of small items takes several times its size, in memory and as JSON. */
    private static final long MEMORY_PER_PAGE = 4 << 20;

    private static final int MEMORY_PER_ITEM = 48;

    void register(Routes routes) {
        routes.add(TablesOperations.QUERY, this::query);
        routes.add(TablesOperations.SCAN, this::scan);
    }

    private CompletableFuture<QueryOutput> query(QueryInput input, AwsRequest request) {
        RequestExpressions expressions =
                new RequestExpressions(input.expressionAttributeNames(), input.expressionAttributeValues());
        ItemRange range = new ItemRange.Matching(
                expressions.keyConditions(input.keyConditionExpression(), input.keyConditions()),
                Boolean.FALSE.equals(input.scanIndexForward()));
        ReadSlice.Selection selection = expressions.finish(selection(
                input.indexName(),
                input.consistentRead(),
                range,
                expressions.filter(
                        input.filterExpression(), "QueryFilter", input.queryFilter(), input.conditionalOperator()),
                expressions.projection(input.projectionExpression(), input.attributesToGet()),
                input.select()));
        CapacityReport capacity = CapacityReport.ofRead(input.returnConsumedCapacity(), input.consistentRead());
        return new PageReader(input.tableName(), request, selection, input.limit(), capacity)
                .read(input.exclusiveStartKey())
                .thenApply(page -> new QueryOutput(
                        page.items(),
                        page.count(),
                        page.scannedCount(),
                        page.lastEvaluatedKey(),
                        page.consumedCapacity()));
    }

    private CompletableFuture<ScanOutput> scan(ScanInput input, AwsRequest request) {
        RequestExpressions expressions =
                new RequestExpressions(input.expressionAttributeNames(), input.expressionAttributeValues());
        ReadSlice.Selection selection = expressions.finish(selection(
                input.indexName(),
                input.consistentRead(),
                segment(input.segment(), input.totalSegments()),
                expressions.filter(
                        input.filterExpression(), "ScanFilter", input.scanFilter(), input.conditionalOperator()),
                expressions.projection(input.projectionExpression(), input.attributesToGet()),
                input.select()));
        CapacityReport capacity = CapacityReport.ofRead(input.returnConsumedCapacity(), input.consistentRead());
        return new PageReader(input.tableName(), request, selection, input.limit(), capacity)
                .read(input.exclusiveStartKey());
    }

    private static ItemRange segment(@Nullable Integer segment, @Nullable Integer segments) {
        if (segment == null && segments == null) {
            return new ItemRange.Segment(0, 1);
        }
        if (segment == null) {
            throw TableError.VALIDATION.because(
                    "The Segment parameter is required but was not present in the request when parameter TotalSegments is present");
        }
        if (segments == null) {
            throw TableError.VALIDATION.because(
                    "The TotalSegments parameter is required but was not present in the request when Segment parameter is present");
        }
        if (segment >= segments) {
            throw TableError.VALIDATION.because(
                    "The Segment parameter is zero-based and must be less than parameter TotalSegments: Segment: "
                            + segment + " is not less than TotalSegments: " + segments);
        }
        return new ItemRange.Segment(segment, segments);
    }

    private static ReadSlice.Selection selection(
            @Nullable String index,
            @Nullable Boolean consistent,
            ItemRange range,
            @Nullable ItemCondition filter,
            @Nullable PathTree projection,
            @Nullable String given) {
        // Here they would be, but a program that relied on that would fail on AWS.
        if (index != null && Boolean.TRUE.equals(consistent)) {
            throw TableError.VALIDATION.because("Consistent reads are not supported on global secondary indexes");
        }
        Select usual = index == null ? Select.ALL_ATTRIBUTES : Select.ALL_PROJECTED_ATTRIBUTES;
        Select select = given != null ? Select.valueOf(given) : projection == null ? usual : Select.SPECIFIC_ATTRIBUTES;
        if (projection != null && select != Select.SPECIFIC_ATTRIBUTES) {
            throw TableError.VALIDATION.because(
                    "Cannot specify the AttributesToGet or ProjectionExpression when choosing to get " + select);
        }
        if (projection == null && select == Select.SPECIFIC_ATTRIBUTES) {
            throw TableError.VALIDATION.because(
                    "Must specify the AttributesToGet or ProjectionExpression when choosing to get SPECIFIC_ATTRIBUTES");
        }
        if (index == null && select == Select.ALL_PROJECTED_ATTRIBUTES) {
            throw TableError.VALIDATION.because(
                    "ALL_PROJECTED_ATTRIBUTES can be used only when Querying using an IndexName");
        }
        return new ReadSlice.Selection(index, range, filter, projection, select);
    }

    /** Gathers one page. Only one slice is under way at a time. */
    private final class PageReader {
        private final String tableName;
        private final Address table;
        private final ReadSlice.Selection selection;
        private final int limit;
        private final CapacityReport capacity;
        private final List<StoredItem> items = new ArrayList<>();
        private long memoryLeft;
        private int matched;
        private int scanned;
        private long scannedBytes;

        PageReader(
                String tableName,
                AwsRequest request,
                ReadSlice.Selection selection,
                @Nullable Integer limit,
                CapacityReport capacity) {
            this.tableName = tableName;
            this.table = TableNames.resolve(tableName, request.caller());
            this.selection = selection;
            this.limit = requireNonNullElse(limit, Integer.MAX_VALUE);
            this.capacity = capacity;
            this.memoryLeft = request.reserveReply(Math.min(MEMORY_PER_PAGE, (long) this.limit * Items.MAX_BYTES));
        }

        CompletableFuture<ScanOutput> read(@Nullable Map<String, AttributeValue> startKey) {
            return readAfter(startKey == null ? null : AttributeValues.read(startKey));
        }

        private CompletableFuture<ScanOutput> readAfter(@Nullable Map<String, Value> key) {
            ReadSlice next =
                    new ReadSlice(selection, key, limit - scanned, Math.min(memoryLeft, PAGE_BYTES - scannedBytes));
            return engine.submit(table, next).thenCompose(slice -> {
                items.addAll(slice.items());
                slice.items().forEach(item -> memoryLeft -= MEMORY_PER_ITEM + item.jsonBytes());
                matched += slice.matched();
                scanned += slice.scanned();
                scannedBytes += slice.scannedBytes();
                boolean full = scanned >= limit || scannedBytes >= PAGE_BYTES || memoryLeft <= 0;
                return full || slice.lastKey() == null
                        ? completedFuture(page(slice.lastKey()))
                        : readAfter(slice.lastKey());
            });
        }

        private ScanOutput page(@Nullable Map<String, Value> lastKey) {
            return new ScanOutput(
                    selection.select() == Select.COUNT ? null : AttributeValues.shown(items),
                    matched,
                    scanned,
                    lastKey == null ? null : AttributeValues.shown(lastKey),
                    capacity.of(tableName, ConsumedUnits.toRead(selection.index(), scannedBytes)));
        }
    }
}
