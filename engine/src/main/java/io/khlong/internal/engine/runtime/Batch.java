package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.List;

/** One partition's share of one commit: the writes, and whoever waits for them. */
final class Batch {
    interface Listener {
        void committed();

        default void failed(RuntimeException cause) {}
    }

    final Partition partition;
    final List<Write> writes = new ArrayList<>();
    final List<Listener> listeners = new ArrayList<>();

    /** The machines that have had a turn, and so may have something to save. */
    final List<Host> touched = new ArrayList<>();

    Batch(Partition partition) {
        this.partition = partition;
    }

    void committed() {
        listeners.forEach(Listener::committed);
    }

    void failed(RuntimeException cause) {
        listeners.forEach(listener -> listener.failed(cause));
    }
}
