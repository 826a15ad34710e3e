package io.khlong.internal.outbound;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/** A call got no reply. The message says why, in words fit for a user. */
public final class CallFailedException extends RuntimeException {
    private final boolean worthRetrying;

    public CallFailedException(String message, boolean worthRetrying) {
        super(message, null, false, false);
        this.worthRetrying = worthRetrying;
    }

    /** Finds the failure inside a future's wrappers. */
    public static CallFailedException from(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CallFailedException failed) {
                return failed;
            }
            root = cause;
        }
        return new CallFailedException(
                requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()), true);
    }

    /** False when the call was refused here, and always will be. */
    public boolean isWorthRetrying() {
        return worthRetrying;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
