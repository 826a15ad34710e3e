package io.khlong.internal.tables.item;

import io.khlong.internal.engine.machine.Rejection;

/** The reasons for which a table refuses a call. */
public enum TableError implements Rejection.Reason {
    IDEMPOTENT_PARAMETER_MISMATCH,
    RESOURCE_IN_USE,
    RESOURCE_NOT_FOUND,
    VALIDATION;

    /** With the words that start many of AWS's messages. */
    public static Rejection invalidParameter(String detail) {
        return VALIDATION.because("One or more parameter values were invalid: " + detail);
    }
}
