package io.khlong.internal.sqs;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ReceiveFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.sqs.api.QueueFaults;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.model.BatchResultErrorEntry;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchRequest;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import io.khlong.internal.sqs.model.ChangeMessageVisibilityBatchResult;
import io.khlong.internal.sqs.model.DeleteMessageBatchRequest;
import io.khlong.internal.sqs.model.DeleteMessageBatchRequestEntry;
import io.khlong.internal.sqs.model.DeleteMessageBatchResult;
import io.khlong.internal.sqs.model.ReceiveMessageRequest;
import io.khlong.internal.sqs.model.ReceiveMessageResult;
import io.khlong.internal.sqs.model.SendMessageBatchRequest;
import io.khlong.internal.sqs.model.SendMessageBatchRequestEntry;
import io.khlong.internal.sqs.model.SendMessageBatchResult;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.Resource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** How SQS's calls fail on demand. */
record SqsFaults(Engine engine) implements ServiceFaults {
    @Override
    public RuntimeException throttling(String operation, String reason) {
        return SqsError.THROTTLED.because(reason);
    }

    @Override
    public Set<String> batchOperations() {
        return Set.of("SendMessageBatch", "DeleteMessageBatch", "ChangeMessageVisibilityBatch");
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        return requireNonNull(
                switch (call.operation().name()) {
                    case "SendMessageBatch" ->
                        call.when(SqsOperations.SEND_MESSAGE_BATCH, typed -> send(typed, faults));
                    case "DeleteMessageBatch" ->
                        call.when(SqsOperations.DELETE_MESSAGE_BATCH, typed -> delete(typed, faults));
                    case "ChangeMessageVisibilityBatch" ->
                        call.when(
                                SqsOperations.CHANGE_MESSAGE_VISIBILITY_BATCH,
                                typed -> changeVisibility(typed, faults));
                    default -> ServiceFaults.super.failEntries(call, faults);
                });
    }

    private static CompletableFuture<SendMessageBatchResult> send(
            AwsCall<SendMessageBatchRequest, SendMessageBatchResult> call, EntryFaults faults) {
        EntryFaults.Split<SendMessageBatchRequestEntry> split =
                faults.splitById(call.input().entries(), SendMessageBatchRequestEntry::id);
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder().entries(spared).build(),
                        new SendMessageBatchResult(List.of(), null))
                .thenApply(result -> new SendMessageBatchResult(
                        result.successful(), split.addTo(result.failed(), (entry, code) -> failed(entry.id(), code))));
    }

    private static CompletableFuture<DeleteMessageBatchResult> delete(
            AwsCall<DeleteMessageBatchRequest, DeleteMessageBatchResult> call, EntryFaults faults) {
        EntryFaults.Split<DeleteMessageBatchRequestEntry> split =
                faults.splitById(call.input().entries(), DeleteMessageBatchRequestEntry::id);
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder().entries(spared).build(),
                        new DeleteMessageBatchResult(List.of(), null))
                .thenApply(result -> new DeleteMessageBatchResult(
                        result.successful(), split.addTo(result.failed(), (entry, code) -> failed(entry.id(), code))));
    }

    private static CompletableFuture<ChangeMessageVisibilityBatchResult> changeVisibility(
            AwsCall<ChangeMessageVisibilityBatchRequest, ChangeMessageVisibilityBatchResult> call, EntryFaults faults) {
        EntryFaults.Split<ChangeMessageVisibilityBatchRequestEntry> split =
                faults.splitById(call.input().entries(), ChangeMessageVisibilityBatchRequestEntry::id);
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder().entries(spared).build(),
                        new ChangeMessageVisibilityBatchResult(List.of(), null))
                .thenApply(result -> new ChangeMessageVisibilityBatchResult(
                        result.successful(), split.addTo(result.failed(), (entry, code) -> failed(entry.id(), code))));
    }

    private static BatchResultErrorEntry failed(String id, String code) {
        return new BatchResultErrorEntry(id, false, code, FAILED);
    }

    @Override
    public Set<String> receiveOperations() {
        return Set.of("ReceiveMessage");
    }

    @Override
    public <I, O> CompletableFuture<O> receive(AwsCall<I, O> call, ReceiveFaults faults) {
        Resource queue = call.resource();
        return queue != null && Queues.isFifo(queue.name())
                ? call.proceed()
                : requireNonNull(
                        call.when(SqsOperations.RECEIVE_MESSAGE, typed -> receiveFromStandardQueue(typed, faults)));
    }

    private CompletableFuture<ReceiveMessageResult> receiveFromStandardQueue(
            AwsCall<ReceiveMessageRequest, ReceiveMessageResult> call, ReceiveFaults faults) {
        QueueFaults queues = new QueueFaults(engine);
        BooleanSupplier duplicates = faults.duplicates();
        return faults.reorders()
                .get()
                .map(seed -> queues.receiveOutOfOrder(call.input(), call.request(), seed))
                .orElseGet(call::proceed)
                .thenCompose(result -> duplicates == null || result.messages() == null
                        ? completedFuture(result)
                        : queues.duplicate(call.input().queueUrl(), call.request(), result.messages(), duplicates)
                                // The messages are leased already, so the caller must get them whatever became of the
                                // copies.
                                .handle((done, failure) -> result));
    }
}
