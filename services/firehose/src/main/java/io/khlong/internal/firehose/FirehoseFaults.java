package io.khlong.internal.firehose;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.firehose.model.DataRecord;
import io.khlong.internal.firehose.model.FirehoseOperations;
import io.khlong.internal.firehose.model.PutRecordBatchInput;
import io.khlong.internal.firehose.model.PutRecordBatchOutput;
import io.khlong.internal.firehose.model.PutRecordBatchResponseEntry;
import io.khlong.internal.firehose.stream.FirehoseError;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsCall;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How Firehose's calls fail on demand. */
final class FirehoseFaults implements ServiceFaults {
    @Override
    public RuntimeException throttling(String operation, String reason) {
        return (operation.startsWith("PutRecord") ? FirehoseError.SERVICE_UNAVAILABLE : FirehoseError.LIMIT_EXCEEDED)
                .because(reason);
    }

    @Override
    public Set<String> batchOperations() {
        return Set.of("PutRecordBatch");
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        return requireNonNull(call.when(FirehoseOperations.PUT_RECORD_BATCH, typed -> put(typed, faults)));
    }

    private static CompletableFuture<PutRecordBatchOutput> put(
            AwsCall<PutRecordBatchInput, PutRecordBatchOutput> call, EntryFaults faults) {
        EntryFaults.Split<DataRecord> split = faults.split(call.input().records(), "ServiceUnavailableException");
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder().records(spared).build(),
                        new PutRecordBatchOutput(0, false, List.of()))
                .thenApply(result -> new PutRecordBatchOutput(
                        requireNonNullElse(result.failedPutCount(), 0)
                                + split.codes().size(),
                        result.encrypted(),
                        split.insertInto(
                                requireNonNull(result.requestResponses()),
                                code -> new PutRecordBatchResponseEntry(null, code, FAILED))));
    }
}
