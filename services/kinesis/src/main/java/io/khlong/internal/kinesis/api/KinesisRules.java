package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.model.CreateQueueInput;
import io.khlong.internal.kinesis.model.CreateStreamInput;
import io.khlong.internal.kinesis.model.GetRecordsInput;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.ListQueuesInput;
import io.khlong.internal.kinesis.model.ListShardsInput;
import io.khlong.internal.kinesis.model.RegisterStreamConsumerInput;
import io.khlong.internal.kinesis.stream.ConsumerCommands;
import io.khlong.internal.kinesis.stream.ConsumerName;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.access.Claim.Reach;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.aws.Operation;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The permissions that Kinesis's operations need. */
final class KinesisRules implements AccessRules {
    private static final String ANY_TIME = ":*";
    private static final Set<String> ON_RECORDS = Set.of("PutRecord", "PutRecords", "GetShardIterator", "GetRecords");

    /** What a queue's policy can allow to another account. */
    private static final Set<String> SHARED_ON_QUEUES = Set.of(
            "DescribeQueue",
            "ReceiveQueueRecords",
            "AcknowledgeQueueRecords",
            "UpdateQueueRecordsVisibility",
            "ReceiveDeadLetterQueueRecords",
            "AcknowledgeDeadLetterQueueRecords",
            "UpdateDeadLetterQueueRecordsVisibility",
            "RestoreDeadLetterQueueRecords");

    private static final Set<String> OTHERS_ON_QUEUES = Set.of(
            "UpdateQueue",
            "DeleteQueue",
            "TagResource",
            "UntagResource",
            "ListTagsForResource",
            "PutResourcePolicy",
            "GetResourcePolicy",
            "DeleteResourcePolicy");

    @Override
    public ErrorCode denial() {
        return KinesisErrors.ACCESS_DENIED;
    }

    /** Only a handler can find the stream that holds a queue's policy, so all that can name a queue are among these. */
    @Override
    public boolean guardsItself(String operation) {
        return ON_RECORDS.contains(operation)
                || SHARED_ON_QUEUES.contains(operation)
                || OTHERS_ON_QUEUES.contains(operation);
    }

    @Override
    public boolean isNamedByToken(String operation) {
        return operation.equals("GetRecords");
    }

    /**
     * If an input names its stream in two ways, the handler uses the same one as this does, or refuses the mismatch.
     */
    @Override
    public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
        String action = "kinesis:" + operation.name();
        if (input instanceof GetRecordsInput get) {
            return List.of(on(action, Tokens.streamOfIterator(get.shardIterator()), null));
        }
        if (input instanceof ListShardsInput list && list.nextToken() != null) {
            return List.of(on(action, Tokens.streamOfShardPage(list.nextToken()), null));
        }
        if (operation.name().equals("ListStreams")) {
            return List.of(Permission.toList(action, "stream/", caller));
        }
        if (input instanceof CreateStreamInput create) {
            Address stream = Streams.address(caller.account(), caller.region(), create.streamName());
            return List.of(Permission.ownersOnly(action, Streams.arn(stream), caller.account()));
        }
        if (input instanceof ListQueuesInput) {
            return List.of(Permission.toList(action, StreamQueueArn.RESOURCE_PREFIX, caller));
        }
        if (input instanceof CreateQueueInput create) {
            Address stream =
                    Targets.stream(create.streamConfigurationList().get(0).streamArn(), null);
            return List.of(
                    Permission.toList(action, StreamQueueArn.RESOURCE_PREFIX, caller),
                    on("kinesis:AssociateStreamsWithQueue", stream, null));
        }
        for (String member : List.of("QueueARN", "ConsumerARN", "ResourceARN", "StreamARN")) {
            String arn = operation.textOf(input, member);
            if (arn != null) {
                StreamQueueArn queue = StreamQueueArn.parse(arn);
                if (queue != null && (member.equals("QueueARN") || member.equals("ResourceARN"))) {
                    return List.of(onQueue(action, queue));
                }

                Targets.Resource target = Targets.resource(arn, member, null);
                String byName =
                        input instanceof RegisterStreamConsumerInput ? null : operation.textOf(input, "ConsumerName");
                boolean named = target.consumer() == null && byName != null;
                return List.of(on(
                        action,
                        target.stream(),
                        named ? new ConsumerName(requireNonNull(byName), null) : target.consumer()));
            }
        }
        String name = operation.textOf(input, "StreamName");
        return List.of(
                name == null
                        ? Permission.inAccount(action, caller)
                        : on(action, Streams.address(caller.account(), caller.region(), name), null));
    }

    @Override
    public Permission needOf(String action, Arn resource) {
        if (resource.resource().startsWith(StreamQueueArn.RESOURCE_PREFIX)) {
            return Permission.ownersOnly(action, resource);
        }
        Targets.Resource target = Targets.resource(resource.toString(), "ResourceARN", null);
        return on(action, target.stream(), target.consumer());
    }

    /** A consumer's ARN ends with the time of its registration, which a call by name leaves out. */
    @Override
    public CompletableFuture<String> exactResourceOf(Permission need, Engine engine) {
        Address stream = need.holder();
        if (stream == null || need.part() == null || !need.resource().endsWith(ANY_TIME)) {
            return completedFuture(need.resource());
        }
        return engine.submit(stream, new ConsumerCommands.Describe(new ConsumerName(need.part(), null)))
                .thenApply(consumer -> consumer.exactName().arn(stream))
                .exceptionallyCompose(failure -> Failures.causeOf(failure) instanceof Rejection
                        ? completedFuture(need.resource())
                        : CompletableFuture.failedFuture(failure));
    }

    /**
     * The handler takes the claim to the queue's stream. The holder that is named here has no such queue, and is asked
     * only if the handler sends nothing, so that a stranger does not learn whether the queue exists.
     */
    private static Permission onQueue(String action, StreamQueueArn queue) {
        Address standIn = Streams.address(queue.account(), queue.region(), queue.id());
        return Permission.on(action, queue.toString(), standIn, reachOf(action))
                .forPart(StreamQueueArn.RESOURCE_PREFIX + queue.id());
    }

    private static Reach reachOf(String action) {
        String operation = action.substring(action.indexOf(':') + 1);
        return switch (operation) {
            case "PutRecord",
                    "PutRecords",
                    "GetShardIterator",
                    "GetRecords",
                    "ListShards",
                    "DescribeStream",
                    "DescribeStreamSummary",
                    "ListTagsForStream",
                    "DescribeStreamConsumer",
                    "SubscribeToShard" -> Reach.SHAREABLE;
            case "PutResourcePolicy", "DeleteResourcePolicy" -> Reach.OWNER_REPAIR;
            default -> SHARED_ON_QUEUES.contains(operation) ? Reach.SHAREABLE : Reach.OWNER;
        };
    }

    private static Permission on(String action, Address stream, @Nullable ConsumerName consumer) {
        Reach reach = reachOf(action);
        if (consumer == null) {
            return Permission.on(action, Streams.arn(stream), stream, reach);
        }
        String arn = consumer.createdSecond() == null
                ? Streams.arn(stream) + ConsumerName.ARN_SEPARATOR + consumer.name() + ANY_TIME
                : consumer.arn(stream);
        return Permission.on(action, arn, stream, reach).forPart(consumer.name());
    }
}
