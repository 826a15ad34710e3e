package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.QueueRecord;
import io.khlong.internal.kinesis.model.ReceiveDeadLetterQueueRecordsOutput;
import io.khlong.internal.kinesis.model.ReceiveQueueRecordsInput;
import io.khlong.internal.kinesis.model.ReceiveQueueRecordsOutput;
import io.khlong.internal.kinesis.queue.LeasedRecord;
import io.khlong.internal.kinesis.queue.QueueReceipt;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.stream.Polling;
import io.khlong.internal.kinesis.stream.QueueRecordCommands;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ReceiveFaults;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Receiving a queue's records and dead letters, and answering for them. Fault rules use it in the handlers' place. */
public record QueueRecordOperations(Engine engine, QueueLocator queues) {
    private static final int DEFAULT_LIMIT = 10;
    private static final int DEFAULT_WAIT_SECONDS = 9;

    public static Set<String> batchOperations() {
        return QueueBatchCall.ALL.stream()
                .map(batch -> batch.operation().name())
                .collect(Collectors.toSet());
    }

    void register(Routes routes) {
        routes.add(
                KinesisOperations.RECEIVE_QUEUE_RECORDS,
                (input, request) -> receive(input, request, false, 0).thenApply(ReceiveQueueRecordsOutput::new));
        routes.add(
                KinesisOperations.RECEIVE_DEAD_LETTER_QUEUE_RECORDS,
                (input, request) -> receive(
                                new ReceiveQueueRecordsInput(
                                        input.queueArn(),
                                        input.limit(),
                                        input.waitTimeSeconds(),
                                        input.visibilityTimeoutSeconds()),
                                request,
                                true,
                                0)
                        .thenApply(ReceiveDeadLetterQueueRecordsOutput::new));
        QueueBatchCall.ALL.forEach(batch -> batch.register(routes, queues));
    }

    /** Answers a call of one of the {@link #batchOperations}. */
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        return QueueBatchCall.ALL.stream()
                .map(batch -> batch.runWithFaults(queues, call, faults))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    public CompletableFuture<ReceiveQueueRecordsOutput> receiveWithFaults(
            ReceiveQueueRecordsInput input, AwsRequest request, ReceiveFaults faults) {
        BooleanSupplier duplicates = faults.duplicates();
        return receive(
                        input,
                        request,
                        false,
                        faults.reorders().get().map(seed -> seed | 1).orElse(0L))
                .thenCompose(records -> duplicates == null
                        ? completedFuture(records)
                        : duplicate(Targets.queue(input.queueArn()), records, duplicates))
                .thenApply(ReceiveQueueRecordsOutput::new);
    }

    private CompletableFuture<List<QueueRecord>> duplicate(
            StreamQueueArn queue, List<QueueRecord> records, BooleanSupplier strikes) {
        List<QueueRecordCommands.Entry> struck = records.stream()
                .filter(record -> record.receiveCount() == 1 && strikes.getAsBoolean())
                .map(record ->
                        new QueueRecordCommands.Entry(QueueReceipt.parse(record.receiptHandle(), queue.id(), false), 0))
                .toList();
        // The records are leased already, so the caller must get them whatever becomes of the copies.
        return queues.streamOf(queue)
                .thenCompose(stream -> engine.submit(
                        stream,
                        new QueueRecordCommands.Batch(queue.id(), false, QueueRecordCommands.Action.DUPLICATE, struck)))
                .handle((done, failure) -> records);
    }

    private CompletableFuture<List<QueueRecord>> receive(
            ReceiveQueueRecordsInput input, AwsRequest request, boolean deadLetters, long shuffleSeed) {
        StreamQueueArn queue = Targets.queue(input.queueArn());
        QueueRecordCommands.Receive receive = new QueueRecordCommands.Receive(
                queue.id(),
                deadLetters,
                requireNonNullElse(input.limit(), DEFAULT_LIMIT),
                requireNonNullElse(input.waitTimeSeconds(), DEFAULT_WAIT_SECONDS) * 1000L,
                input.visibilityTimeoutSeconds(),
                Math.min(request.replyShare(), Polling.MAX_BYTES),
                shuffleSeed);
        return queues.await(queue, request, receive)
                .thenApply(leased -> leased.stream()
                        .map(each -> view(queue, deadLetters, each))
                        .toList());
    }

    /** The record's id is its sequence number, which is the same in every queue and lets a reader of the stream find it. */
    private static QueueRecord view(StreamQueueArn queue, boolean deadLetter, LeasedRecord leased) {
        StreamRecord record = leased.record();
        return new QueueRecord(
                leased.receipt().toHandle(queue.id(), deadLetter),
                record.sequenceNumber(),
                record.partitionKey(),
                record.data(),
                Instant.ofEpochMilli(record.arrivedAt()),
                Instant.ofEpochMilli(leased.firstReceivedAt()),
                leased.receiveCount());
    }
}
