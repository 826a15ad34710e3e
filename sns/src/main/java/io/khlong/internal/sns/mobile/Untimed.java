package io.khlong.internal.sns.mobile;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;

/** A machine whose commands write their changes as they make them, and that has no timer. */
public interface Untimed extends Machine {
    @Override
    default void save(Writes writes) {}

    @Override
    default long nextTimerAt() {
        return NEVER;
    }

    @Override
    default void onTimer(Turn turn) {}
}
