package io.khlong.internal.engine.machine;

import io.khlong.internal.engine.store.StoreReader;

/** Makes the machines of one kind. The cache may be kept, but used only in turns and saves. */
public interface MachineKind {
    /** The {@link Address#kind()} that it serves. It is stored, so it never changes. */
    String name();

    Machine vacant(Address address, Cache cache);

    /** Runs off the event loop at start, so it reads a bounded amount however large the backlog is. */
    Machine restore(Address address, byte[] root, StoreReader store, Cache cache);
}
