package io.khlong.internal.kinesis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kinesis.api.QueueRecordOperations;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.PutRecordsInput;
import io.khlong.internal.kinesis.model.PutRecordsOutput;
import io.khlong.internal.kinesis.model.PutRecordsRequestEntry;
import io.khlong.internal.kinesis.model.PutRecordsResultEntry;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ReceiveFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How Kinesis's calls fail on demand. */
record KinesisFaults(QueueRecordOperations queues) implements ServiceFaults {
    private static final Set<String> ON_RECORDS = Set.of("PutRecord", "PutRecords", "GetRecords", "GetShardIterator");

    @Override
    public RuntimeException throttling(String operation, String reason) {
        if (operation.contains("QueueRecords")) {
            return KinesisErrors.THROTTLING.because(reason);
        }
        return (ON_RECORDS.contains(operation) ? KinesisError.THROUGHPUT_EXCEEDED : KinesisError.LIMIT_EXCEEDED)
                .because(reason);
    }

    @Override
    public Set<String> batchOperations() {
        Set<String> operations = new HashSet<>(QueueRecordOperations.batchOperations());
        operations.add("PutRecords");
        return operations;
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        CompletableFuture<O> put = call.when(KinesisOperations.PUT_RECORDS, typed -> put(typed, faults));
        return put != null ? put : queues.failEntries(call, faults);
    }

    @Override
    public Set<String> receiveOperations() {
        return Set.of("ReceiveQueueRecords");
    }

    @Override
    public <I, O> CompletableFuture<O> receive(AwsCall<I, O> call, ReceiveFaults faults) {
        return requireNonNull(call.when(
                KinesisOperations.RECEIVE_QUEUE_RECORDS,
                typed -> queues.receiveWithFaults(typed.input(), typed.request(), faults)));
    }

    private static CompletableFuture<PutRecordsOutput> put(
            AwsCall<PutRecordsInput, PutRecordsOutput> call, EntryFaults faults) {
        EntryFaults.Split<PutRecordsRequestEntry> split =
                faults.split(call.input().records(), "ProvisionedThroughputExceededException");
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder().records(spared).build(),
                        new PutRecordsOutput(0, List.of(), null))
                .thenApply(result -> new PutRecordsOutput(
                        requireNonNullElse(result.failedRecordCount(), 0)
                                + split.codes().size(),
                        split.insertInto(
                                requireNonNull(result.records()),
                                code -> new PutRecordsResultEntry(null, null, code, FAILED)),
                        result.encryptionType()));
    }
}
