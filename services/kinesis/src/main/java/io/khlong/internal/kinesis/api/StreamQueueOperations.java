package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.kinesis.account.QueueNameMachine;
import io.khlong.internal.kinesis.model.CreateQueueInput;
import io.khlong.internal.kinesis.model.CreateQueueOutput;
import io.khlong.internal.kinesis.model.DeadLetterConfiguration;
import io.khlong.internal.kinesis.model.DeleteQueueInput;
import io.khlong.internal.kinesis.model.DescribeQueueInput;
import io.khlong.internal.kinesis.model.DescribeQueueOutput;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.ListQueuesInput;
import io.khlong.internal.kinesis.model.ListQueuesOutput;
import io.khlong.internal.kinesis.model.QueueAttributes;
import io.khlong.internal.kinesis.model.QueueDescription;
import io.khlong.internal.kinesis.model.QueueStartingPosition;
import io.khlong.internal.kinesis.model.QueueStreamConfiguration;
import io.khlong.internal.kinesis.model.QueueStreamFilter;
import io.khlong.internal.kinesis.model.QueueStreamIdentifier;
import io.khlong.internal.kinesis.model.QueueSummary;
import io.khlong.internal.kinesis.model.UpdateQueueInput;
import io.khlong.internal.kinesis.model.UpdateQueueOutput;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.StartAt;
import io.khlong.internal.kinesis.stream.Status;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kinesis.stream.StreamQueueDefinition;
import io.khlong.internal.kinesis.stream.StreamQueueListing;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creating, describing, listing, changing and deleting queues. */
record StreamQueueOperations(StreamClient streams, QueueLocator queues, AccountQuotas quotas) {
    private static final String BUILT_IN = "BUILT_IN";
    private static final int DEFAULT_PAGE = 100;

    void register(Routes routes) {
        routes.add(KinesisOperations.CREATE_QUEUE, this::create);
        routes.add(KinesisOperations.DESCRIBE_QUEUE, this::describe);
        routes.add(KinesisOperations.UPDATE_QUEUE, this::update);
        routes.add(KinesisOperations.DELETE_QUEUE, this::delete);
        routes.add(KinesisOperations.LIST_QUEUES, streams.seal().serving(this::list));
    }

    private CompletableFuture<CreateQueueOutput> create(CreateQueueInput input, AwsRequest request) {
        QueueStreamConfiguration source = input.streamConfigurationList().get(0);
        Address stream = Targets.stream(source.streamArn(), null);
        if (!stream.equals(
                Streams.address(request.caller().account(), request.caller().region(), stream.name()))) {
            throw KinesisError.VALIDATION.because(
                    "StreamARN must name a stream in the account and region of the request.");
        }
        QueueStartingPosition start = requireNonNullElse(
                source.startingPosition(), new QueueStartingPosition(StartAt.Type.LATEST.name(), null));
        StartAt.Type type = StartAt.Type.valueOf(start.type());
        Instant time = start.timestamp();
        if ((type == StartAt.Type.AT_TIMESTAMP) != (time != null)) {
            throw KinesisError.VALIDATION.because(
                    "A StartingPosition needs a Timestamp if its Type is AT_TIMESTAMP, and takes none otherwise.");
        }
        QueueAttributes attributes = requireNonNullElse(input.queueAttributes(), new QueueAttributes(null, null));
        StreamQueueDefinition.Settings settings = StreamQueueDefinition.Settings.DEFAULTS.with(
                attributes.visibilityTimeoutSeconds(), maxReceiveCount(attributes));
        return quotas.consumerLimit(stream)
                .thenApply(limit -> new StreamQueueCommands.Request(
                        input.queueName(),
                        type,
                        time == null ? null : time.toEpochMilli(),
                        settings,
                        requireNonNullElse(input.tags(), Map.of()),
                        limit))
                .thenCompose(wanted -> new QueueCreation(streams.engine(), stream, wanted).run())
                .thenApply(queue -> {
                    queues.remember(stream, queue.id(), queue.name());
                    return new CreateQueueOutput(view(stream, queue));
                });
    }

    private CompletableFuture<DescribeQueueOutput> describe(DescribeQueueInput input, AwsRequest request) {
        StreamQueueArn queue = Targets.queue(input.queueArn());
        return described(queue, request, new StreamQueueCommands.Describe(queue.id()))
                .thenApply(DescribeQueueOutput::new);
    }

    private CompletableFuture<UpdateQueueOutput> update(UpdateQueueInput input, AwsRequest request) {
        StreamQueueArn queue = Targets.queue(input.queueArn());
        QueueAttributes changes = input.queueAttributes();
        return described(
                        queue,
                        request,
                        new StreamQueueCommands.Update(
                                queue.id(), changes.visibilityTimeoutSeconds(), maxReceiveCount(changes)))
                .thenApply(UpdateQueueOutput::new);
    }

    private CompletableFuture<QueueDescription> described(
            StreamQueueArn queue, AwsRequest request, Command<StreamMachine, StreamQueueDefinition> command) {
        return queues.streamOf(queue)
                .thenCompose(stream -> streams.submit(stream, Authorizer.guard(request, command))
                        .thenApply(definition -> view(stream, definition)));
    }

    private CompletableFuture<NoOutput> delete(DeleteQueueInput input, AwsRequest request) {
        StreamQueueArn queue = Targets.queue(input.queueArn());
        return queues.streamOf(queue)
                .thenCompose(stream -> streams.submit(
                                stream, Authorizer.guard(request, new StreamQueueCommands.Delete(queue.id())))
                        .thenCompose(name -> QueueCreation.release(
                                streams.engine(),
                                QueueNameMachine.address(stream, name),
                                new QueueNameMachine.Holder(stream.name(), queue.id()))))
                .thenApply(released -> NoOutput.NO_OUTPUT);
    }

    private CompletableFuture<ListQueuesOutput> list(ListQueuesInput input, AwsRequest request) {
        Address scope =
                Streams.address(request.caller().account(), request.caller().region(), "");
        String after = input.nextToken() == null ? null : positionIn(input.nextToken(), scope);
        Predicate<StreamQueueListing> wanted = filterOf(input.streamFilter(), scope);
        int limit = requireNonNullElse(input.maxResults(), DEFAULT_PAGE);
        NameIndex index = StreamQueueListing.all(scope.account(), scope.region());
        return streams.engine()
                .read(store -> index.all(store, after)
                        .map(item -> StreamQueueListing.decode(item.value()))
                        .filter(wanted)
                        .limit(limit + 1L)
                        .toList())
                .thenApply(found -> new ListQueuesOutput(
                        found.stream()
                                .limit(limit)
                                .map(queue -> summary(scope, queue))
                                .toList(),
                        found.size() <= limit
                                ? null
                                : Tokens.NextPage.of(scope, found.get(limit - 1).rowName(), streams.now())
                                        .encode(streams.seal(), Tokens.Kind.QUEUES)));
    }

    private String positionIn(String token, Address scope) {
        Tokens.NextPage page = Tokens.NextPage.decode(streams.seal(), token, Tokens.Kind.QUEUES, streams.now());
        if (!page.stream().equals(scope)) {
            throw Tokens.NextPage.invalid();
        }
        return page.after();
    }

    private static Predicate<StreamQueueListing> filterOf(@Nullable List<QueueStreamFilter> filters, Address scope) {
        if (filters == null) {
            return queue -> true;
        }
        Map<Address, List<QueueStreamFilter>> byStream =
                filters.stream().collect(Collectors.groupingBy(filter -> Targets.stream(filter.streamArn(), null)));
        return queue -> byStream.getOrDefault(streamOf(scope, queue), List.of()).stream()
                .anyMatch(filter -> Targets.isCreationTime(queue.streamCreatedAt(), filter.streamCreationTimestamp()));
    }

    private static Address streamOf(Address scope, StreamQueueListing queue) {
        return Streams.address(scope.account(), scope.region(), queue.streamName());
    }

    private static QueueSummary summary(Address scope, StreamQueueListing queue) {
        return new QueueSummary(
                queue.name(),
                StreamQueueArn.of(scope, queue.id()).toString(),
                queue.status().name(),
                Instant.ofEpochMilli(queue.createdAt()),
                List.of(new QueueStreamIdentifier(
                        Streams.arn(streamOf(scope, queue)), Instant.ofEpochMilli(queue.streamCreatedAt()))));
    }

    /** Zero to turn dead letters off, and null if the attributes do not say. */
    private static @Nullable Integer maxReceiveCount(QueueAttributes attributes) {
        DeadLetterConfiguration deadLetters = attributes.deadLetterConfiguration();
        if (deadLetters == null) {
            return null;
        }
        if (deadLetters.targetType().equals(BUILT_IN) != (deadLetters.maxReceiveCount() != null)) {
            throw KinesisError.VALIDATION.because(
                    "A DeadLetterConfiguration needs a MaxReceiveCount if its TargetType is BUILT_IN, and takes none otherwise.");
        }
        return requireNonNullElse(deadLetters.maxReceiveCount(), 0);
    }

    private static QueueDescription view(Address stream, StreamQueueDefinition queue) {
        boolean startIsKnown = queue.status() != Status.CREATING || queue.startType() == StartAt.Type.AT_TIMESTAMP;
        QueueStartingPosition start = new QueueStartingPosition(
                queue.startType().name(), startIsKnown ? Instant.ofEpochMilli(queue.startTime()) : null);
        int maxReceiveCount = queue.settings().maxReceiveCount();
        return new QueueDescription(
                queue.name(),
                StreamQueueArn.of(stream, queue.id()).toString(),
                queue.status().name(),
                Instant.ofEpochMilli(queue.createdAt()),
                List.of(new QueueStreamConfiguration(Streams.arn(stream), start)),
                new QueueAttributes(
                        queue.settings().visibilitySeconds(),
                        maxReceiveCount == 0
                                ? new DeadLetterConfiguration("NONE", null)
                                : new DeadLetterConfiguration(BUILT_IN, maxReceiveCount)));
    }
}
