package io.khlong.internal.tables.console;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.plugin.console.ResourceSummary;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.tables.table.TableStatus;
import io.khlong.internal.tables.table.Tables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Tables. The page reads their items through the API. */
public final class TableKind implements ResourceKind<TableStatus> {
    public static final TableKind INSTANCE = new TableKind();

    private static final List<Measure<TableStatus>> MEASURES = List.of(
            Measure.gauge("items", "items", "Items in the table.", TableStatus::items),
            Measure.gauge("bytes", "size_bytes", "Size of the items, without the indexes' copies.", TableStatus::bytes),
            Measure.counter(
                    "read",
                    "items_read",
                    "Items read by key, query or scan.",
                    table -> table.traffic().read()),
            Measure.counter(
                    "written",
                    "items_written",
                    "Items put, updated or deleted.",
                    table -> table.traffic().written()),
            Measure.counter(
                    "failedConditions",
                    "conditional_check_failed",
                    "Writes whose condition did not hold.",
                    table -> table.traffic().failedConditions()),
            Measure.counter(
                    "expired",
                    "time_to_live_deleted_items",
                    "Items deleted because their time to live ended.",
                    table -> table.traffic().expired()));

    record Detail(long now, ResourceSummary node, int indexes) {}

    private TableKind() {}

    @Override
    public String name() {
        return "table";
    }

    @Override
    public String service() {
        return Tables.SERVICE;
    }

    @Override
    public String label() {
        return "table";
    }

    @Override
    public Address address(String account, String region, String name) {
        return Tables.address(account, region, name);
    }

    @Override
    public String arn(Address address) {
        return Tables.arn(address);
    }

    @Override
    public NameIndex index(String account, String region) {
        return Tables.all(account, region);
    }

    @Override
    public TableStatus.Get status(boolean withLinks) {
        return new TableStatus.Get(withLinks);
    }

    @Override
    public List<Measure<TableStatus>> measures() {
        return MEASURES;
    }

    @Override
    public List<ResourceLink> links(Address address, TableStatus status) {
        return Stream.ofNullable(status.checkpoints())
                .flatMap(List::stream)
                .map(checkpoint -> new ResourceLink(
                        ResourceLink.giverOf(checkpoint), arn(address), ResourceLink.Type.SOURCE, "leases", null))
                .toList();
    }

    @Override
    public CompletableFuture<? extends Record> view(String name, ViewRequest request) {
        if (!name.isEmpty()) {
            throw AdminReplies.NOT_FOUND.because("There is no such route.");
        }
        return request.status("dynamodb:DescribeTable", status(false))
                .thenApply(status -> new Detail(
                        request.engine().now(), ResourceSummary.of(this, request.address(), status), status.indexes()));
    }
}
