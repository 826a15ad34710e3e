package io.khlong.internal.buckets;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.Delete;
import io.khlong.internal.buckets.model.DeleteObjectsOutput;
import io.khlong.internal.buckets.model.DeleteObjectsRequest;
import io.khlong.internal.buckets.model.FailedEntry;
import io.khlong.internal.buckets.model.ObjectIdentifier;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.ErrorCode;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How S3's calls fail on demand. */
final class BucketFaults implements ServiceFaults {
    private static final ErrorCode INTERNAL_ERROR = ErrorCode.of("InternalError", 500);

    @Override
    public RuntimeException throttling(String operation, String reason) {
        return BucketError.SLOW_DOWN.because(reason);
    }

    @Override
    public ErrorCode internalError() {
        return INTERNAL_ERROR;
    }

    @Override
    public Set<String> batchOperations() {
        return Set.of("DeleteObjects");
    }

    @Override
    public <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        return requireNonNull(call.when(BucketsOperations.DELETE_OBJECTS, typed -> delete(typed, faults)));
    }

    private static CompletableFuture<DeleteObjectsOutput> delete(
            AwsCall<DeleteObjectsRequest, DeleteObjectsOutput> call, EntryFaults faults) {
        Delete given = call.input().delete();
        EntryFaults.Split<ObjectIdentifier> split = faults.split(given.objects(), INTERNAL_ERROR.shape());
        return split.proceed(
                        call,
                        spared -> call.input().toBuilder()
                                .delete(new Delete(spared, given.quiet()))
                                .build(),
                        DeleteObjectsOutput.builder().build())
                .thenApply(result -> result.toBuilder()
                        .errors(split.addTo(
                                result.errors(), (object, code) -> new FailedEntry(object.key(), null, code, FAILED)))
                        .build());
    }
}
