package io.khlong.internal.plugin.fault;

import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.ErrorCode;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** How one service's calls fail when a fault rule strikes, in the service's own words. */
public interface ServiceFaults {
    String FAILED = "A fault rule made this fail.";
    String THROTTLED = "Rate exceeded. A fault rule throttled this call.";

    ServiceFaults GENERIC =
            (operation, reason) -> ErrorCode.of("Throttling", 400).because(reason);

    /** The error that its clients retry after a pause. An account's limits use it too. */
    RuntimeException throttling(String operation, String reason);

    default ErrorCode internalError() {
        return ErrorCode.INTERNAL_FAILURE;
    }

    /** The operations whose entries can fail one by one. */
    default Set<String> batchOperations() {
        return Set.of();
    }

    /** Answers a call of one of the {@link #batchOperations}. */
    default <I, O> CompletableFuture<O> failEntries(AwsCall<I, O> call, EntryFaults faults) {
        throw new IllegalArgumentException(call.operation().name() + " is not a batch");
    }

    /** The operations that can deliver a message twice or out of order. */
    default Set<String> receiveOperations() {
        return Set.of();
    }

    /** Answers a call of one of the {@link #receiveOperations}. */
    default <I, O> CompletableFuture<O> receive(AwsCall<I, O> call, ReceiveFaults faults) {
        throw new IllegalArgumentException(call.operation().name() + " delivers no messages");
    }
}
