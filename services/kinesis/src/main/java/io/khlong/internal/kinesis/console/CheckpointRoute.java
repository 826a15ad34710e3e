package io.khlong.internal.kinesis.console;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.record.SequenceNumbers;
import io.khlong.internal.kinesis.stream.CheckpointLags;
import io.khlong.internal.kinesis.stream.StreamListing;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the console how far behind the checkpoints in a KCL application's leases are. */
public record CheckpointRoute(StatusCollector statuses) {
    private static final int MAX_CHECKPOINTS = 100;
    private static final int MAX_CANDIDATES = 20;
    private static final Pattern CHECKPOINT = Pattern.compile("(shardId-\\d{12}):(\\d{56}|TRIM_HORIZON)");

    /** The stream is null if none was found. */
    record Lags(@Nullable String stream, List<CheckpointLags.Lag> lags) {}

    private static final Lags NONE = new Lags(null, List.of());

    public AdminRoute route() {
        return new AdminRoute(
                "GET",
                "/_khlong/console/api/stream/checkpoints",
                AdminRoute.Access.ACCOUNT,
                request -> lags(request).thenApplyAsync(AdminApi::json, statuses.background()));
    }

    /** A lease seldom names its stream. Without a name, the stream is the one that gave the checkpoint {@code like}. */
    private CompletableFuture<Lags> lags(AdminRequest request) {
        Map<String, String> checkpoints = checkpointsIn(request.parameters("at"));
        if (request.parameter("name") != null) {
            return ask(
                    request,
                    ViewRequest.about(StreamKind.INSTANCE, statuses.engine(), request)
                            .address(),
                    checkpoints);
        }
        Map<String, String> sample = checkpointsIn(List.of(request.required("like")));
        long createdAt =
                SequenceNumbers.creationTimeIn(sample.values().iterator().next());
        String account = request.account();
        String region = request.region();
        return statuses.engine()
                .read(store -> Streams.all(account, region)
                        .all(store, null)
                        .filter(item -> StreamListing.decode(item.value()).createdAt() == createdAt)
                        .limit(MAX_CANDIDATES)
                        .map(item -> Streams.address(account, region, item.name()))
                        .toList())
                .thenCompose(streams -> {
                    CompletableFuture<Lags> found = completedFuture(NONE);
                    for (Address stream : streams) {
                        found = found.thenCompose(earlier -> earlier.stream() != null
                                ? completedFuture(earlier)
                                : statuses.engine()
                                        .submit(stream, new CheckpointLags(sample))
                                        .thenCompose(own -> own.isEmpty()
                                                ? completedFuture(NONE)
                                                : ask(request, stream, checkpoints)));
                    }
                    return found;
                });
    }

    private CompletableFuture<Lags> ask(AdminRequest request, Address stream, Map<String, String> checkpoints) {
        return request.require("kinesis:ListShards", requireNonNull(Arn.parse(Streams.arn(stream))))
                .thenCompose(allowed -> statuses.engine().submit(stream, new CheckpointLags(checkpoints)))
                .thenApply(lags -> new Lags(stream.name(), lags));
    }

    private static Map<String, String> checkpointsIn(List<String> given) {
        Map<String, String> byShard = new HashMap<>();
        for (String text : given) {
            Matcher parts = CHECKPOINT.matcher(text);
            if (!parts.matches() || byShard.size() == MAX_CHECKPOINTS) {
                throw AdminReplies.BAD_REQUEST.because("Give up to " + MAX_CHECKPOINTS
                        + " checkpoints, each as a shard's id, a colon, and a sequence number or TRIM_HORIZON.");
            }
            byShard.put(parts.group(1), parts.group(2));
        }
        return byShard;
    }
}
