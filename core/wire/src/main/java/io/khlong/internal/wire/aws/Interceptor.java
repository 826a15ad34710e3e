package io.khlong.internal.wire.aws;

import java.util.concurrent.CompletableFuture;

/** Stands between the router and every handler. It sees the calls whose input could be read and is valid. */
public interface Interceptor {
    /** Runs on an event loop, so it never blocks. It may throw its errors, or fail the future with them. */
    <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call);

    /** While it is not, calls pass it by at no cost. It is asked for each call. */
    default boolean isActive() {
        return true;
    }
}
