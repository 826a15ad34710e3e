package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.outbound.retry.RetryLimit;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.settings.TriggerSettings;

/** How many batches a queue trigger may have open. It rises while the function keeps up, and falls when that fails. */
final class QueueConcurrency {
    /** Lambda starts with five, and adds 300 a minute. */
    private static final int STEP = 5;

    private static final long STEP_MILLIS = 1_000;
    private static final int MOST = 1_000;
    private static final long FIRST_PAUSE_MILLIS = 50;

    /** A function that fails may be failing on a few bad messages, with good ones behind them. */
    private static final long LONGEST_PAUSE_AFTER_FAILURE_MILLIS = 1_000;

    private int limit = STEP;
    private int failuresInARow;
    private long nextStepAt = Machine.NEVER;

    static int ceiling(TriggerSettings settings) {
        return settings.maxConcurrency() == 0 ? MOST : settings.maxConcurrency();
    }

    /** Whether one more batch may start. If not, {@link #nextStepAt} says when that changes by itself. */
    boolean allows(int open, int ceiling, long now) {
        if (open >= limit && now >= nextStepAt) {
            limit += STEP;
        }
        limit = Math.min(limit, ceiling);
        boolean mayRise = open >= limit && limit < ceiling && failuresInARow == 0;
        if (!mayRise) {
            nextStepAt = Machine.NEVER;
        } else if (nextStepAt == Machine.NEVER || now >= nextStepAt) {
            nextStepAt = now + STEP_MILLIS;
        }
        return open < limit;
    }

    long nextStepAt() {
        return nextStepAt;
    }

    void succeeded(int open) {
        failuresInARow = 0;
        limit += open >= limit ? 1 : 0;
    }

    /** Returns how long to take nothing, so that a function that is down does not use up every message's receives. */
    long failed(BatchResult.Kind kind) {
        limit = Math.max(1, limit / 2);
        nextStepAt = Machine.NEVER;
        long longest = kind == BatchResult.Kind.FAILED
                ? LONGEST_PAUSE_AFTER_FAILURE_MILLIS
                : RetryLimit.FOR_EVER.longestPauseMillis();
        return Math.min(longest, FIRST_PAUSE_MILLIS << Math.min(failuresInARow++, 20));
    }
}
