package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.kinesis.model.GetResourcePolicyOutput;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.ListTagsForResourceOutput;
import io.khlong.internal.kinesis.model.ListTagsForStreamInput;
import io.khlong.internal.kinesis.model.ListTagsForStreamOutput;
import io.khlong.internal.kinesis.model.Tag;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.AttachmentCommands;
import io.khlong.internal.kinesis.stream.ConsumerName;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kit.PolicyDocument;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tags and resource policies, of streams, consumers and queues. */
record AttachmentOperations(StreamClient streams, QueueLocator queues) {
    private static final int MAX_POLICY_LENGTH = 20 << 10;

    private interface CommandMaker<R> {
        Command<StreamMachine, R> about(@Nullable ConsumerName consumer, @Nullable String queueId);
    }

    void register(Routes routes) {
        routes.add(
                KinesisOperations.ADD_TAGS_TO_STREAM,
                (input, request) -> streams.run(
                        Targets.stream(request, input.streamName(), input.streamArn(), input.streamId()),
                        new AttachmentCommands.Retag(null, null, input.tags(), List.of())));
        routes.add(
                KinesisOperations.REMOVE_TAGS_FROM_STREAM,
                (input, request) -> streams.run(
                        Targets.stream(request, input.streamName(), input.streamArn(), input.streamId()),
                        new AttachmentCommands.Retag(null, null, Map.of(), input.tagKeys())));
        routes.add(KinesisOperations.LIST_TAGS_FOR_STREAM, this::listStreamTags);
        routes.add(
                KinesisOperations.TAG_RESOURCE,
                (input, request) -> run(
                        input.resourceArn(),
                        input.streamId(),
                        request,
                        (consumer, queue) -> new AttachmentCommands.Retag(consumer, queue, input.tags(), List.of())));
        routes.add(
                KinesisOperations.UNTAG_RESOURCE,
                (input, request) -> run(
                        input.resourceArn(),
                        input.streamId(),
                        request,
                        (consumer, queue) -> new AttachmentCommands.Retag(consumer, queue, Map.of(), input.tagKeys())));
        routes.add(
                KinesisOperations.LIST_TAGS_FOR_RESOURCE,
                (input, request) -> submit(input.resourceArn(), input.streamId(), request, AttachmentCommands.Get::new)
                        .thenApply(found ->
                                new ListTagsForResourceOutput(found.tags().after(null, Tag::new))));
        routes.add(
                KinesisOperations.PUT_RESOURCE_POLICY,
                (input, request) -> run(
                        input.resourceArn(),
                        input.streamId(),
                        request,
                        (consumer, queue) ->
                                new AttachmentCommands.SetPolicy(consumer, queue, checked(input.policy()))));
        routes.add(
                KinesisOperations.DELETE_RESOURCE_POLICY,
                (input, request) -> run(
                        input.resourceArn(),
                        input.streamId(),
                        request,
                        (consumer, queue) -> new AttachmentCommands.SetPolicy(consumer, queue, null)));
        routes.add(
                KinesisOperations.GET_RESOURCE_POLICY,
                (input, request) -> submit(input.resourceArn(), input.streamId(), request, AttachmentCommands.Get::new)
                        .thenApply(found -> new GetResourcePolicyOutput(requireNonNullElse(found.policy(), "{}"))));
    }

    private CompletableFuture<ListTagsForStreamOutput> listStreamTags(
            ListTagsForStreamInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        return streams.submit(stream, new AttachmentCommands.Get(null, null)).thenApply(found -> {
            List<Tag> tags = found.tags().after(input.exclusiveStartTagKey(), Tag::new);
            int count = Math.min(tags.size(), requireNonNullElse(input.limit(), tags.size()));
            return new ListTagsForStreamOutput(tags.subList(0, count), count < tags.size());
        });
    }

    private CompletableFuture<NoOutput> run(
            String arn, @Nullable String streamId, AwsRequest request, CommandMaker<Done> command) {
        return submit(arn, streamId, request, command).thenApply(done -> NoOutput.NO_OUTPUT);
    }

    private <R> CompletableFuture<R> submit(
            String arn, @Nullable String streamId, AwsRequest request, CommandMaker<R> command) {
        Targets.refuse(streamId);
        StreamQueueArn queue = StreamQueueArn.parse(arn);
        if (queue != null) {
            return queues.submit(queue, request, command.about(null, queue.id()));
        }
        Targets.Resource resource = Targets.resource(arn, "ResourceARN", null);
        return streams.submit(resource.stream(), Authorizer.guard(request, command.about(resource.consumer(), null)));
    }

    private static String checked(String policy) {
        if (policy.length() > MAX_POLICY_LENGTH || PolicyDocument.parse(policy) == null) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    "Policy must be a JSON object of at most " + MAX_POLICY_LENGTH + " characters.");
        }
        return policy;
    }
}
