package io.khlong.internal.triggers.settings;

import io.khlong.internal.engine.machine.Rejection;

/** Why a call on a trigger is refused. */
public enum TriggerError implements Rejection.Reason {
    INVALID_PARAMETER,
    NOT_FOUND,
    CONFLICT,
    IN_USE
}
