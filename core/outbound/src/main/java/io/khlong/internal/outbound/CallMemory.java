package io.khlong.internal.outbound;

/** How a call with a large request or reply draws on its caller's memory. It holds none while it only waits. */
public interface CallMemory {
    /** For a call whose caller has set aside all that it can take. */
    CallMemory FIXED = new CallMemory() {};

    /** The request has been written, and its body discarded. */
    default void sent() {}

    /** A reply of up to this size is arriving. No more of it is read until {@code proceed} runs, on any thread. */
    default void beforeLargeReply(long bytes, Runnable proceed) {
        proceed.run();
    }

    /** Whether others are waiting for memory that this call holds. */
    default boolean isWanted() {
        return false;
    }

    /** All of the body has been written, which {@link #sent} does not promise. */
    default void written() {}
}
