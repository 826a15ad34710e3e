package io.khlong.internal.engine.machine;

import io.khlong.internal.engine.store.Key;
import java.util.List;

/** A request to a machine. Commands and their replies are records of plain data, so that they can be forwarded. */
public interface Command<M extends Machine, R> {
    /** The reply is held back until everything that the turn wrote or saw is durable. */
    R run(M machine, Turn turn);

    /**
     * Keys that {@link #run} will ask for, so that the commands in a line can share one read. It changes nothing. The
     * machine must keep its own unsaved changes to those keys in memory, since the answer does not show them.
     */
    default List<Key> keysAhead(M machine, Turn turn) {
        return List.of();
    }

    /** Runs in place of {@link #run} while the resource is set aside. Only a deletion gets through. */
    default R runSetAside(SetAside resource, Turn turn) {
        throw resource.refusal();
    }
}
