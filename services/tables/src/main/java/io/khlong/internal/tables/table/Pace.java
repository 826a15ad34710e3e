package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;

/** Spaces out the slices of long work. Commands wait for a timer that is due, so one that stayed due would stall them. */
final class Pace {
    private long notBefore;

    long notBefore() {
        return notBefore;
    }

    /** Commands run until this slice is durable. It needs no time to pass, since a test's clock can stand still. */
    void restUntilCommitted(Turn turn) {
        notBefore = Machine.NEVER;
        turn.afterCommit(() -> notBefore = 0);
    }

    void restUntil(long time) {
        notBefore = time;
    }
}
