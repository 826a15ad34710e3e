package io.khlong.internal.kinesis.admin;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.kinesis.console.StreamKind;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import io.khlong.internal.kinesis.stream.ShardInspection;
import io.khlong.internal.kinesis.stream.ShardLag;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.Payload;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kinesis's part of the admin API. Nothing here counts against a shard's quota, or as a consumer's read. */
public final class StreamRoutes {
    private static final int USUAL_SHARDS = 100;
    private static final int USUAL_RECORDS = 25;
    private static final int MAX_ITEMS = 1_000;

    /** {@code written} is the position that its next record will have. */
    record ShardItem(
            int index,
            String id,
            List<Integer> parents,
            boolean open,
            String firstKey,
            String lastKey,
            long written,
            long bytes,
            StreamTraffic.Totals numbers) {}

    record ShardPage(List<ShardItem> shards, @Nullable Integer next) {}

    record RecordItem(
            String shardId, String sequenceNumber, @Nullable String partitionKey, long arrivedAt, Payload data) {}

    record Records(List<RecordItem> records, @Nullable Long next) {}

    private StreamRoutes() {}

    public static List<AdminRoute> table(StatusCollector statuses) {
        AdminApi api = new AdminApi(statuses, KinesisError.RESOURCE_NOT_FOUND);
        return List.of(
                api.get("stream/shards", request -> shards(about(statuses, request, "from"))),
                api.get("stream/consumers", request -> consumers(statuses, request)),
                api.get(
                        "stream/records",
                        request -> records(statuses, about(statuses, request, "from", "shard", "since", "order"))));
    }

    private static ViewRequest about(StatusCollector statuses, AdminRequest request, String... parameters) {
        request.refuseOtherParameters(
                Stream.concat(Stream.of("name", "account", "region", "limit"), Stream.of(parameters))
                        .toArray(String[]::new));
        return ViewRequest.about(StreamKind.INSTANCE, statuses.engine(), request);
    }

    private static CompletableFuture<ShardPage> shards(ViewRequest view) {

        return view.ask(
                        "kinesis:ListShards",
                        new ShardInspection.ListLoads(firstShardOf(view), view.limit(USUAL_SHARDS, MAX_ITEMS)))
                .thenApply(loads -> new ShardPage(
                        loads.shards().stream().map(StreamRoutes::itemOf).toList(), loads.next()));
    }

    private static CompletableFuture<ShardLag.Page> consumers(StatusCollector statuses, AdminRequest request) {
        request.refuseOtherParameters("name", "account", "region", "from");
        ViewRequest view = ViewRequest.about(StreamKind.INSTANCE, statuses.engine(), request);
        return view.ask("kinesis:ListShards", new ShardLag.ListFrom(firstShardOf(view)));
    }

    private static int firstShardOf(ViewRequest view) {
        return (int) Math.min(Integer.MAX_VALUE, view.number("from", 0));
    }

    private static CompletableFuture<Records> records(StatusCollector statuses, ViewRequest view) {
        String shard = Excerpt.of(view.request().required("shard"));
        int limit = view.limit(USUAL_RECORDS, MAX_ITEMS);
        String order = requireNonNullElse(view.request().parameter("order"), "oldest");
        Command<StreamMachine, ShardInspection.Records> read;
        if (order.equals("oldest")) {
            read = new ShardInspection.ReadOn(shard, view.number("from", 0), view.number("since", 0), limit);
        } else if (order.equals("newest") && view.request().parameter("since") == null) {
            read = new ShardInspection.Peek(shard, view.number("from", Long.MAX_VALUE), limit);
        } else {
            throw AdminReplies.BAD_REQUEST.because("The parameter order must be oldest, or newest with no since.");
        }
        return view.ask("kinesis:GetRecords", read)
                .thenApplyAsync(
                        found -> new Records(
                                found.records().stream()
                                        .map(StreamRoutes::itemOf)
                                        .toList(),
                                found.next()),
                        statuses.background());
    }

    private static RecordItem itemOf(StreamRecord record) {
        return new RecordItem(
                record.shardId(),
                record.sequenceNumber(),
                record.partitionKey(),
                record.arrivedAt(),
                Payload.of(record.data()));
    }

    private static ShardItem itemOf(ShardInspection.Load load) {
        ShardInfo info = load.info();
        return new ShardItem(
                info.index(),
                info.id(),
                info.parents(),
                info.isOpen(),
                info.range().first().toString(),
                info.range().last().toString(),
                load.written(),
                load.bytes(),
                load.traffic());
    }
}
