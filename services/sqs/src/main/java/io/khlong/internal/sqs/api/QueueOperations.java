package io.khlong.internal.sqs.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.kit.token.Listings;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.model.CreateQueueRequest;
import io.khlong.internal.sqs.model.CreateQueueResult;
import io.khlong.internal.sqs.model.GetQueueAttributesRequest;
import io.khlong.internal.sqs.model.GetQueueAttributesResult;
import io.khlong.internal.sqs.model.GetQueueUrlRequest;
import io.khlong.internal.sqs.model.GetQueueUrlResult;
import io.khlong.internal.sqs.model.ListDeadLetterSourceQueuesRequest;
import io.khlong.internal.sqs.model.ListDeadLetterSourceQueuesResult;
import io.khlong.internal.sqs.model.ListQueueTagsRequest;
import io.khlong.internal.sqs.model.ListQueueTagsResult;
import io.khlong.internal.sqs.model.ListQueuesRequest;
import io.khlong.internal.sqs.model.ListQueuesResult;
import io.khlong.internal.sqs.model.SetQueueAttributesRequest;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sqs.queue.QueueCommands;
import io.khlong.internal.sqs.queue.QueueCommands.Description;
import io.khlong.internal.sqs.queue.QueueDefinition;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.settings.QueueSettings;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Creating, finding, configuring and deleting queues. */
record QueueOperations(QueueClient queues, Listings listings) {
    static final int MAX_NAME_LENGTH = Queues.MAX_NAME_LENGTH;

    private static final int MAX_PAGE = 1000;

    void register(Routes routes) {
        routes.add(SqsOperations.CREATE_QUEUE, this::create);
        routes.add(SqsOperations.GET_QUEUE_URL, this::getUrl);
        routes.add(SqsOperations.LIST_QUEUES, this::list);
        routes.add(SqsOperations.LIST_DEAD_LETTER_SOURCE_QUEUES, this::listDeadLetterSources);
        routes.add(SqsOperations.GET_QUEUE_ATTRIBUTES, this::getAttributes);
        routes.add(SqsOperations.SET_QUEUE_ATTRIBUTES, this::setAttributes);
        routes.add(SqsOperations.LIST_QUEUE_TAGS, this::listTags);
        routes.add(
                SqsOperations.TAG_QUEUE,
                (input, request) ->
                        queues.run(input.queueUrl(), request, new QueueCommands.Retag(input.tags(), List.of())));
        routes.add(
                SqsOperations.UNTAG_QUEUE,
                (input, request) ->
                        queues.run(input.queueUrl(), request, new QueueCommands.Retag(Map.of(), input.tagKeys())));
        routes.add(
                SqsOperations.PURGE_QUEUE,
                (input, request) -> queues.run(input.queueUrl(), request, new QueueCommands.Purge()));
        routes.add(
                SqsOperations.DELETE_QUEUE,
                (input, request) -> queues.run(input.queueUrl(), request, new QueueCommands.Destroy()));
    }

    private CompletableFuture<CreateQueueResult> create(CreateQueueRequest input, AwsRequest request) {
        Map<String, String> attributes = requireNonNullElse(input.attributes(), Map.of());
        checkName(input.queueName(), Boolean.parseBoolean(attributes.get("FifoQueue")));
        Address queue =
                Queues.address(request.caller().account(), request.caller().region(), input.queueName());
        QueueCommands.Create create = new QueueCommands.Create(attributes, requireNonNullElse(input.tags(), Map.of()));
        return checkDeadLetterTarget(queue, attributes)
                .thenCompose(checked -> queues.engine().submit(queue, create))
                .thenApply(done -> new CreateQueueResult(QueueUrls.of(request, queue.account(), queue.name())));
    }

    private static void checkName(String name, boolean fifo) {
        if (!ResourceNames.isValid(name, MAX_NAME_LENGTH) || fifo != Queues.isFifo(name)) {
            throw SqsError.INVALID_PARAMETER_VALUE.because(
                    fifo
                            ? "The name of a FIFO queue can only include alphanumeric characters, hyphens, or "
                                    + "underscores, must end with .fifo suffix and be 1 to 80 in length."
                            : "Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length");
        }
    }

    private CompletableFuture<Done> checkDeadLetterTarget(Address source, Map<String, String> attributes) {
        RedrivePolicy policy = QueueSettings.redrivePolicyIn(attributes);
        if (policy == null) {
            return completedFuture(Done.DONE);
        }
        Address target = Queues.address(policy.target());
        if (!target.account().equals(source.account()) || !target.region().equals(source.region())) {
            throw policy.invalid("Dead-letter target must be in the same account and region as the source.");
        }
        return queues.describe(target, () -> policy.invalid("Dead letter target does not exist."))
                .thenApply(description -> {
                    QueueSettings settings = description.definition().settings();
                    if (settings.fifo() != Queues.isFifo(source.name())) {
                        throw policy.invalid("Dead-letter queue must be same type of queue as the source.");
                    }
                    if (!settings.takesDeadLettersFrom(Queues.arn(source))) {
                        throw policy.invalid(
                                "The RedriveAllowPolicy of the dead-letter queue does not allow this queue.");
                    }
                    return Done.DONE;
                });
    }

    private CompletableFuture<GetQueueUrlResult> getUrl(GetQueueUrlRequest input, AwsRequest request) {
        String account = requireNonNullElse(
                input.queueOwnerAwsAccountId(), request.caller().account());
        return queues.describe(QueueUrls.address(account, request.caller().region(), input.queueName()))
                .thenApply(found -> new GetQueueUrlResult(QueueUrls.of(request, account, input.queueName())));
    }

    private CompletableFuture<ListQueuesResult> list(ListQueuesRequest input, AwsRequest request) {
        String account = request.caller().account();
        NameIndex index = Queues.all(account, request.caller().region());
        return page(index, requireNonNullElse(input.queueNamePrefix(), ""), input.nextToken(), input.maxResults())
                .thenApply(page -> new ListQueuesResult(
                        page.items().isEmpty() ? null : urls(request, account, page),
                        nextToken(page, input.maxResults())));
    }

    private CompletableFuture<ListDeadLetterSourceQueuesResult> listDeadLetterSources(
            ListDeadLetterSourceQueuesRequest input, AwsRequest request) {
        Address target = QueueUrls.resolve(input.queueUrl(), request.caller());
        return queues.describe(target)
                .thenCompose(found -> page(Queues.deadLetterSources(target), "", input.nextToken(), input.maxResults()))
                .thenApply(page -> new ListDeadLetterSourceQueuesResult(
                        urls(request, target.account(), page), nextToken(page, input.maxResults())));
    }

    private CompletableFuture<Listings.Page<NameIndex.Item>> page(
            NameIndex index, String prefix, @Nullable String token, @Nullable Integer maxResults) {
        Ranges.check("MaxResults", maxResults, 1, MAX_PAGE, "MaxResults must be an integer between 1 and 1000.");
        return listings.page(index, prefix, token, requireNonNullElse(maxResults, MAX_PAGE));
    }

    /** SQS pages only when it is asked to. */
    private static @Nullable String nextToken(Listings.Page<?> page, @Nullable Integer maxResults) {
        return maxResults == null ? null : page.next();
    }

    private static List<String> urls(AwsRequest request, String account, Listings.Page<NameIndex.Item> page) {
        return page.items().stream()
                .map(item -> QueueUrls.of(request, account, item.name()))
                .toList();
    }

    private CompletableFuture<GetQueueAttributesResult> getAttributes(
            GetQueueAttributesRequest input, AwsRequest request) {
        Address queue = QueueUrls.resolve(input.queueUrl(), request.caller());
        List<String> names = requireNonNullElse(input.attributeNames(), List.of());
        return queues.describe(queue).thenApply(description -> {
            Map<String, String> attributes = attributesOf(queue, description);
            for (String name : names) {
                if (!name.equals("All") && !attributes.containsKey(name) && !QueueSettings.isSetting(name)) {
                    throw QueueSettings.unknownAttribute(name);
                }
            }
            if (!names.contains("All")) {
                attributes.keySet().retainAll(new HashSet<>(names));
            }
            return new GetQueueAttributesResult(attributes.isEmpty() ? null : attributes);
        });
    }

    private static Map<String, String> attributesOf(Address queue, Description description) {
        QueueDefinition definition = description.definition();
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("QueueArn", Queues.arn(queue).toString());
        attributes.put(
                "ApproximateNumberOfMessages",
                Long.toString(description.counts().ready()));
        attributes.put(
                "ApproximateNumberOfMessagesNotVisible",
                Long.toString(description.counts().inFlight()));
        attributes.put(
                "ApproximateNumberOfMessagesDelayed",
                Long.toString(description.counts().delayed()));
        attributes.put("CreatedTimestamp", Long.toString(definition.createdAt() / 1000));
        attributes.put("LastModifiedTimestamp", Long.toString(definition.modifiedAt() / 1000));
        attributes.putAll(definition.settings().attributes());
        return attributes;
    }

    private CompletableFuture<NoOutput> setAttributes(SetQueueAttributesRequest input, AwsRequest request) {
        return checkDeadLetterTarget(QueueUrls.resolve(input.queueUrl(), request.caller()), input.attributes())
                .thenCompose(checked ->
                        queues.run(input.queueUrl(), request, new QueueCommands.SetAttributes(input.attributes())));
    }

    private CompletableFuture<ListQueueTagsResult> listTags(ListQueueTagsRequest input, AwsRequest request) {
        return queues.describe(QueueUrls.resolve(input.queueUrl(), request.caller()))
                .thenApply(description -> {
                    Map<String, String> tags = description.definition().tags().byKey();
                    return new ListQueueTagsResult(tags.isEmpty() ? null : tags);
                });
    }
}
