package io.khlong.internal.firehose.sink;

import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.outbound.CallFailedException;

/** Describes a call that got no reply. */
final class Unanswered {
    private Unanswered() {}

    static Failure of(String codePrefix, Throwable failure) {
        CallFailedException failed = CallFailedException.from(failure);
        return new Failure(
                codePrefix + (failed.isTimeout() ? "RequestTimeout" : "ConnectionFailed"), failed.getMessage());
    }
}
