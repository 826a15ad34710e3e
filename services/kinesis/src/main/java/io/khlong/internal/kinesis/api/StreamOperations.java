package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.model.CreateStreamInput;
import io.khlong.internal.kinesis.model.DeleteStreamInput;
import io.khlong.internal.kinesis.model.DescribeStreamInput;
import io.khlong.internal.kinesis.model.DescribeStreamOutput;
import io.khlong.internal.kinesis.model.DescribeStreamSummaryInput;
import io.khlong.internal.kinesis.model.DescribeStreamSummaryOutput;
import io.khlong.internal.kinesis.model.EnhancedMetrics;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.ListStreamsInput;
import io.khlong.internal.kinesis.model.ListStreamsOutput;
import io.khlong.internal.kinesis.model.StreamDescription;
import io.khlong.internal.kinesis.model.StreamDescriptionSummary;
import io.khlong.internal.kinesis.model.StreamSummary;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.stream.ListShards;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamListing;
import io.khlong.internal.kinesis.stream.StreamSettings;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Creating, describing, listing and deleting streams. */
record StreamOperations(StreamClient streams, AccountQuotas quotas) {
    static final String AUTO = "AUTO";

    /** AWS takes a larger limit, but returns no more. */
    private static final int MAX_PAGE = 100;

    void register(Routes routes) {
        routes.add(KinesisOperations.CREATE_STREAM, this::create);
        routes.add(KinesisOperations.DELETE_STREAM, this::delete);
        routes.add(KinesisOperations.DESCRIBE_STREAM, this::describe);
        routes.add(KinesisOperations.DESCRIBE_STREAM_SUMMARY, this::summarize);
        routes.add(KinesisOperations.LIST_STREAMS, streams.seal().serving(this::list));
    }

    private CompletableFuture<NoOutput> create(CreateStreamInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), null, null);
        Integer asked = input.shardCount();
        boolean onDemand =
                input.streamModeDetails() == null ? asked == null : Views.isOnDemand(input.streamModeDetails());
        if (onDemand != (asked == null)) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    onDemand
                            ? "ShardCount cannot be set for a stream in ON_DEMAND mode."
                            : "ShardCount is required for a stream in PROVISIONED mode.");
        }
        StreamSettings settings = StreamSettings.DEFAULTS
                .withCapacity(onDemand, requireNonNullElse(input.warmThroughputMiBps(), 0))
                .withSpreadEvenly(AUTO.equals(input.recordDistributionStrategy()))
                .withMaxRecordKiB(
                        requireNonNullElse(input.maxRecordSizeInKiB(), StreamSettings.DEFAULTS.maxRecordKiB()));
        int shardCount = asked == null ? StreamCommands.shardsFor(settings.warmMiBps()) : asked;
        return quotas.checkWarmThroughput(stream, input.warmThroughputMiBps())
                .thenCompose(allowed -> quotas.checkRoom(stream, before -> shardCount, onDemand))
                .thenCompose(allowed -> streams.run(
                        stream,
                        new StreamCommands.Create(settings, shardCount, requireNonNullElse(input.tags(), Map.of()))));
    }

    private CompletableFuture<NoOutput> delete(DeleteStreamInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        return streams.run(stream, new StreamCommands.Destroy(Boolean.TRUE.equals(input.enforceConsumerDeletion())));
    }

    private CompletableFuture<DescribeStreamOutput> describe(DescribeStreamInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        ListShards shards = new ListShards(
                ListShards.Filter.FROM_TRIM_HORIZON,
                0,
                ShardInfo.inFull(requireNonNullElse(input.exclusiveStartShardId(), "")),
                pageSize(input.limit()));
        return streams.submit(stream, shards).thenApply(page -> {
            StreamSettings settings = page.stream().settings();
            return new DescribeStreamOutput(StreamDescription.builder()
                    .streamName(stream.name())
                    .streamArn(Streams.arn(stream))
                    .streamStatus(page.stream().status().name())
                    .streamModeDetails(Views.mode(settings.onDemand()))
                    .shards(Views.shards(page.items()))
                    .hasMoreShards(page.hasMore())
                    .retentionPeriodHours(settings.retentionHours())
                    .streamCreationTimestamp(Instant.ofEpochMilli(page.stream().createdAt()))
                    .enhancedMonitoring(List.of(new EnhancedMetrics(settings.metrics())))
                    .encryptionType(encryptionType(settings))
                    .keyId(settings.keyId())
                    .build());
        });
    }

    private CompletableFuture<DescribeStreamSummaryOutput> summarize(
            DescribeStreamSummaryInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        return streams.submit(stream, new StreamCommands.Describe()).thenApply(found -> {
            StreamSettings settings = found.settings();
            return new DescribeStreamSummaryOutput(StreamDescriptionSummary.builder()
                    .streamName(stream.name())
                    .streamArn(Streams.arn(stream))
                    .streamStatus(found.status().name())
                    .streamModeDetails(Views.mode(settings.onDemand()))
                    .retentionPeriodHours(settings.retentionHours())
                    .streamCreationTimestamp(Instant.ofEpochMilli(found.createdAt()))
                    .enhancedMonitoring(List.of(new EnhancedMetrics(settings.metrics())))
                    .encryptionType(encryptionType(settings))
                    .keyId(settings.keyId())
                    .openShardCount(found.openShards())
                    .consumerCount(found.consumers())
                    .queueCount(found.queues())
                    .warmThroughput(settings.warmMiBps() == 0 ? null : Views.warmThroughput(settings))
                    .maxRecordSizeInKiB(settings.maxRecordKiB())
                    .recordDistributionStrategy(settings.spreadEvenly() ? AUTO : "USER_PARTITION_KEY")
                    .build());
        });
    }

    private String positionIn(String token, Caller caller) {
        Tokens.NextPage page = Tokens.NextPage.decode(streams.seal(), token, Tokens.Kind.STREAMS, streams.now());
        if (!page.stream().equals(Streams.address(caller.account(), caller.region(), page.after()))) {
            throw Tokens.NextPage.invalid();
        }
        return page.after();
    }

    private CompletableFuture<ListStreamsOutput> list(ListStreamsInput input, AwsRequest request) {
        Caller caller = request.caller();
        String after =
                input.nextToken() == null ? input.exclusiveStartStreamName() : positionIn(input.nextToken(), caller);
        NameIndex index = Streams.all(caller.account(), caller.region());
        return streams.engine()
                .read(store -> index.page(store, "", after, pageSize(input.limit())))
                .thenApply(page -> {
                    List<String> names =
                            page.items().stream().map(NameIndex.Item::name).toList();
                    String nextToken = null;
                    if (page.hasMore()) {
                        Address last = Streams.address(caller.account(), caller.region(), page.last());
                        nextToken = Tokens.NextPage.of(last, last.name(), streams.now())
                                .encode(streams.seal(), Tokens.Kind.STREAMS);
                    }
                    return new ListStreamsOutput(
                            names,
                            page.hasMore(),
                            nextToken,
                            page.items().stream()
                                    .map(item -> summaryOf(caller, item))
                                    .toList());
                });
    }

    private static StreamSummary summaryOf(Caller caller, NameIndex.Item item) {
        StreamListing listing = StreamListing.decode(item.value());
        return new StreamSummary(
                item.name(),
                Streams.arn(Streams.address(caller.account(), caller.region(), item.name())),
                listing.status().name(),
                Views.mode(listing.onDemand()),
                Instant.ofEpochMilli(listing.createdAt()));
    }

    private static String encryptionType(StreamSettings settings) {
        return settings.keyId() == null ? "NONE" : Views.KMS;
    }

    private static int pageSize(@Nullable Integer limit) {
        return Math.min(requireNonNullElse(limit, MAX_PAGE), MAX_PAGE);
    }
}
