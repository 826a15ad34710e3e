package io.khlong.internal.system.upgrade;

import java.util.List;

/** One service's part of a fixture: how it is written, and what a later release must find. The steps come in this order. */
interface KeptState {

    static List<KeptState> all() {
        return List.of(
                new SqsState(),
                new SnsState(),
                new KinesisState(),
                new FirehoseState(),
                new BucketsState(),
                new ConsumersState());
    }

    /** What lasts for hours. The clock may be advanced. A restart follows, which moves it into table files. */
    void write(Site site);

    /** What lasts for minutes. */
    default void writeFleeting(Site site) {}

    /** Calls that make up the last commit, so that nothing follows from them until the data is opened again. */
    default List<Runnable> lastCalls(Site site) {
        return List.of();
    }

    /** The clock stands where the writer's stopped. */
    void check(Site site);

    /** Twenty minutes later. */
    default void checkLater(Site site) {}
}
