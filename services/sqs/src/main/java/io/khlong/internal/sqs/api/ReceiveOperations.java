package io.khlong.internal.sqs.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.sqs.message.EntryResult;
import io.khlong.internal.sqs.message.MessageRules;
import io.khlong.internal.sqs.message.Receipt;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchRequest;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchResult;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchResultEntry;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityRequest;
import io.khlong.internal.sqs.model.DeleteMessageBatchRequest;
import io.khlong.internal.sqs.model.DeleteMessageBatchRequestEntry;
import io.khlong.internal.sqs.model.DeleteMessageBatchResult;
import io.khlong.internal.sqs.model.DeleteMessageBatchResultEntry;
import io.khlong.internal.sqs.model.DeleteMessageRequest;
import io.khlong.internal.sqs.model.Message;
import io.khlong.internal.sqs.model.ReceiveMessageRequest;
import io.khlong.internal.sqs.model.ReceiveMessageResult;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sqs.queue.ChangeVisibility;
import io.khlong.internal.sqs.queue.Delete;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.queue.Receive;
import io.khlong.internal.sqs.settings.QueueSettings;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Receiving messages, and the calls that take their receipt handles. */
record ReceiveOperations(QueueClient queues) {
    void register(Routes routes) {
        routes.add(SqsOperations.RECEIVE_MESSAGE, (input, request) -> receive(input, request, 0));
        routes.add(SqsOperations.DELETE_MESSAGE, this::delete);
        routes.add(SqsOperations.DELETE_MESSAGE_BATCH, this::deleteBatch);
        routes.add(SqsOperations.CHANGE_MESSAGE_VISIBILITY, this::changeVisibility);
        routes.add(SqsOperations.CHANGE_MESSAGE_VISIBILITY_BATCH, this::changeVisibilityBatch);
    }

    CompletableFuture<ReceiveMessageResult> receive(ReceiveMessageRequest input, AwsRequest request, long shuffleSeed) {
        Address queue = QueueUrls.resolve(input.queueUrl(), request.caller());
        Ranges.check(
                "MaxNumberOfMessages", input.maxNumberOfMessages(), 1, 10, "Must be between 1 and 10, if provided.");
        Ranges.check(
                "WaitTimeSeconds",
                input.waitTimeSeconds(),
                0,
                QueueSettings.MAX_WAIT_SECONDS,
                "Must be >= 0 and <= 20, if provided.");
        checkVisibilityTimeout(input.visibilityTimeout());
        // A standard queue ignores the attempt id, whatever it holds.
        String attemptId = Queues.isFifo(queue.name()) ? input.receiveRequestAttemptId() : null;
        MessageRules.checkId("ReceiveRequestAttemptId", attemptId);
        Receive receive = new Receive(
                requireNonNullElse(input.maxNumberOfMessages(), 1),
                input.visibilityTimeout(),
                input.waitTimeSeconds(),
                attemptId,
                request.replyShare(),
                false,
                shuffleSeed,
                request.client());
        return request.whileConnected(queues.engine().submit(queue, Authorizer.guard(request, receive)))
                .thenApply(received -> {
                    MessageView view = new MessageView(queue, input);
                    List<Message> messages = new ArrayList<>(received.size());
                    received.forEach(each -> messages.add(view.of(each)));
                    return new ReceiveMessageResult(messages.isEmpty() ? null : messages);
                });
    }

    private CompletableFuture<NoOutput> delete(DeleteMessageRequest input, AwsRequest request) {
        return queues.submit(input.queueUrl(), request, new Delete(List.of(Receipt.parse(input.receiptHandle()))))
                .thenApply(ReceiveOperations::onlyResult);
    }

    private CompletableFuture<DeleteMessageBatchResult> deleteBatch(
            DeleteMessageBatchRequest input, AwsRequest request) {
        BatchCall<Receipt> batch = new BatchCall<>(
                "DeleteMessageBatchRequestEntry",
                input.entries(),
                DeleteMessageBatchRequestEntry::id,
                entry -> Receipt.parse(entry.receiptHandle()));
        return queues.submit(input.queueUrl(), request, new Delete(batch.entries()))
                .thenApply(results -> batch.reply(
                        results,
                        (id, receipt, done) -> new DeleteMessageBatchResultEntry(id),
                        DeleteMessageBatchResult::new));
    }

    private CompletableFuture<NoOutput> changeVisibility(ChangeMessageVisibilityRequest input, AwsRequest request) {
        ChangeVisibility.Entry change = change(input.receiptHandle(), input.visibilityTimeout());
        return queues.submit(input.queueUrl(), request, new ChangeVisibility(List.of(change)))
                .thenApply(ReceiveOperations::onlyResult);
    }

    private CompletableFuture<ChangeMessageVisibilityBatchResult> changeVisibilityBatch(
            ChangeMessageVisibilityBatchRequest input, AwsRequest request) {
        BatchCall<ChangeVisibility.Entry> batch = new BatchCall<>(
                "ChangeMessageVisibilityBatchRequestEntry",
                input.entries(),
                ChangeMessageVisibilityBatchRequestEntry::id,
                entry -> change(entry.receiptHandle(), entry.visibilityTimeout()));
        return queues.submit(input.queueUrl(), request, new ChangeVisibility(batch.entries()))
                .thenApply(results -> batch.reply(
                        results,
                        (id, change, done) -> new ChangeMessageVisibilityBatchResultEntry(id),
                        ChangeMessageVisibilityBatchResult::new));
    }

    private static ChangeVisibility.Entry change(String handle, @Nullable Integer timeoutSeconds) {
        if (timeoutSeconds == null) {
            throw SqsError.missingParameter("VisibilityTimeout");
        }
        checkVisibilityTimeout(timeoutSeconds);
        return new ChangeVisibility.Entry(Receipt.parse(handle), timeoutSeconds);
    }

    private static void checkVisibilityTimeout(@Nullable Integer seconds) {
        Ranges.check(
                "VisibilityTimeout",
                seconds,
                0,
                QueueSettings.MAX_VISIBILITY_SECONDS,
                "Must be between 0 and 43200, if provided.");
    }

    private static NoOutput onlyResult(List<EntryResult<Done>> results) {
        results.get(0).orThrow();
        return NoOutput.NO_OUTPUT;
    }
}
