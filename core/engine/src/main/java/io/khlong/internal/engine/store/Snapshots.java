package io.khlong.internal.engine.store;

import java.util.function.Function;

/** A store that can be read as it was at one moment, while commits go on. */
public interface Snapshots {
    /** Lends one thread a view of all that is durable now. The store must stay open until this returns. */
    <T> T atOneMoment(Function<StoreReader, T> reader);
}
