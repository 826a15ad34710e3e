package io.khlong.internal.firehose.sink;

import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.outbound.CallFailedException;

/** Describes a call that got no reply. */
final class Unanswered {
    private Unanswered() {}

    static Failure of(String codePrefix, Throwable failure) {
        String reason = CallFailedException.from(failure).getMessage();
        return new Failure(
                codePrefix + (reason.startsWith("No reply within") ? "RequestTimeout" : "ConnectionFailed"), reason);
    }
}
