package io.khlong.internal.kit;

import io.khlong.internal.engine.runtime.UnavailableException;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The errors that any service can get from the engine. */
public final class EngineErrors {
    private EngineErrors() {}

    /** A retryable error if the engine or its store could not answer, and otherwise null. */
    public static @Nullable AwsException explain(Throwable failure) {
        return failure instanceof UnavailableException || failure instanceof StoreException
                ? ErrorCode.SERVICE_UNAVAILABLE.because(String.valueOf(failure.getMessage()))
                : null;
    }
}
