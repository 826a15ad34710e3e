package io.khlong.internal.engine.machine;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.store.StoreReader;
import java.util.List;

/** Makes the machines of one kind. The cache may be kept, but used only in turns and saves. */
public interface MachineKind {
    /** The {@link Address#kind()} that it serves. It is stored, so it never changes. */
    String name();

    Machine vacant(Address address, Cache cache);

    /** Runs off the event loop at start, so it reads a bounded amount however large the backlog is. */
    Machine restore(Address address, byte[] root, StoreReader store, Cache cache);

    /** For the deletion of a resource that is {@link SetAside}: takes it out of the listings. */
    default void unlist(Address address, Writes writes) {}

    /** The account that may delete a resource that cannot be loaded, for a kind whose addresses do not say. */
    default String ownerOf(Address address, Decoder root) {
        return address.account();
    }

    /** For erasing a resource that cannot be loaded: the ids of its data, read from the start of its root record. */
    default List<Long> dataIds(Decoder root) {
        return List.of();
    }
}
