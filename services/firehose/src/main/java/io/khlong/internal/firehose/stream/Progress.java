package io.khlong.internal.firehose.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.outbound.retry.RetryLimit;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** How the attempts at a buffer's oldest batch have gone. */
final class Progress {
    private static final long CONFIRMATION_PAUSE_MILLIS = 1_000;

    /** Counted from the start of the buffer's log. */
    BitSet settled = new BitSet();

    int failedAttempts;

    @Nullable
    Failure givenUp;

    private long waitedMillis;

    // These are not stored, so a restart tries again at once.
    long dueAt;
    AttemptOutcome.@Nullable Pending receipt;
    private long pausedAt = Machine.NEVER;

    void attemptBegins(long now) {
        if (pausedAt != Machine.NEVER) {
            waitedMillis += now - pausedAt;
            pausedAt = Machine.NEVER;
        }
    }

    boolean isPaused() {
        return pausedAt != Machine.NEVER;
    }

    void advanced(int records) {
        settled = settled.get(records, Math.max(records, settled.length()));
        receipt = null;
        if (givenUp == null) {
            failedAttempts = 0;
            waitedMillis = 0;
        }
    }

    void failed(Turn turn, Failure failure, RetryLimit retry) {
        receipt = null;
        failedAttempts++;
        if (givenUp == null && retry.isUsedUp(failedAttempts, waitedMillis)) {
            givenUp = failure;
        } else {
            RetryLimit policy = givenUp == null ? retry : RetryLimit.FOR_EVER;
            pausedAt = turn.now();
            dueAt = turn.now() + policy.pauseMillis(failedAttempts, waitedMillis, turn.random());
        }
    }

    void awaitConfirmation(long now, AttemptOutcome.Pending pending) {
        receipt = pending;
        dueAt = now + CONFIRMATION_PAUSE_MILLIS;
    }

    /** The settings have changed, perhaps to mend what failed. */
    void hurry() {
        dueAt = 0;
        receipt = null;
    }

    void encode(Encoder out) {
        out.bytes(settled.toByteArray()).number(failedAttempts).number(waitedMillis);
        Failure.encode(givenUp, out);
    }

    static Progress decode(Decoder in) {
        Progress progress = new Progress();
        progress.settled = BitSet.valueOf(in.bytes());
        progress.failedAttempts = in.integer();
        progress.waitedMillis = in.number();
        progress.givenUp = Failure.decode(in);
        return progress;
    }
}
