package io.khlong.internal.server;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.runtime.Platform;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.kit.auth.AccessKey;
import java.time.InstantSource;
import java.util.List;

/** Whether a server has its store to itself or shares it. Its methods are called in the order in which they stand here. */
interface Deployment {
    /** The store itself, beneath any encryption. */
    Store store();

    InstantSource wallClock();

    /** The {@code store} is the one to use, which may be over {@link #store}. */
    Engine openEngine(Store store, Platform platform, List<MachineKind> kinds);

    /** Returns when the engine can run any command. */
    void start(Engine engine);

    /** A reload has given the server these keys. */
    default void keysChanged(List<AccessKey> keys) {}

    /** The first step of a stop, while requests are still served. */
    default void handOver() {}
}
