package io.khlong.internal.sns;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.model.BatchResultErrorEntry;
import io.khlong.internal.sns.model.PublishBatchInput;
import io.khlong.internal.sns.model.PublishBatchRequestEntry;
import io.khlong.internal.sns.model.PublishBatchResponse;
import io.khlong.internal.sns.model.SnsErrors;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How SNS's calls fail on demand. */
final class SnsFaults implements ServiceFaults {
    @Override
    public RuntimeException throttling(String operation, String reason) {
        return SnsError.THROTTLED.because(reason);
    }

    @Override
    public ErrorCode internalError() {
        return SnsErrors.INTERNAL_ERROR;
    }

    @Override
    public Set<String> batchOperations() {
        return Set.of("PublishBatch");
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        return requireNonNull(call.when(SnsOperations.PUBLISH_BATCH, typed -> publish(typed, faults)));
    }

    private static CompletableFuture<PublishBatchResponse> publish(
            AwsCall<PublishBatchInput, PublishBatchResponse> call, EntryFaults faults) {
        EntryFaults.Split<PublishBatchRequestEntry> split =
                faults.splitById(call.input().publishBatchRequestEntries(), PublishBatchRequestEntry::id);
        return split.proceed(
                        call,
                        spared -> new PublishBatchInput(call.input().topicArn(), spared),
                        new PublishBatchResponse(List.of(), null))
                .thenApply(result -> new PublishBatchResponse(
                        result.successful(),
                        split.addTo(
                                result.failed(),
                                (entry, code) -> new BatchResultErrorEntry(entry.id(), code, FAILED, false))));
    }
}
