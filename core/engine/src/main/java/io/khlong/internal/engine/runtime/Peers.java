package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The other nodes of a cluster, as the engine sees them. Any thread may call it. */
public interface Peers {
    /** A node. One that is not {@code serving} is joining or leaving, or its lease has run out. */
    record Member(String url, boolean self, boolean serving, long partitions) {}

    /**
     * Has the node that is thought to hold the address {@linkplain Engine#submitHere run} the command. It fails with a
     * {@link NotHereException} only if the command has certainly not run. Cancelling withdraws the command.
     *
     * @param loop the calling thread, on which the future completes
     * @param waitedMillis counts towards the command's wait
     */
    <R> CompletableFuture<R> forward(Loop loop, Address address, Command<?, R> command, long waitedMillis);

    /** Whether a partition that has no owner now can be expected to have one soon. */
    boolean isWorthWaiting();

    /** Whether this node should be sent requests. */
    default boolean isReady() {
        return isWorthWaiting();
    }

    /** How many nodes there were when this one last looked, itself included. */
    default int nodes() {
        return 1;
    }

    /** The nodes, when this one last looked. */
    default List<Member> members() {
        return List.of();
    }

    /** Ends the waits of the commands that the calling loop has forwarded. */
    default void hurry(Loop loop) {}
}
