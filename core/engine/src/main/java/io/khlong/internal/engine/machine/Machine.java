package io.khlong.internal.engine.machine;

/**
 * The state of one resource, with a single writer: the runtime calls it from one thread, one {@link Turn} at a time.
 * It uses no threads, locks, sockets or clocks. If it throws anything but a {@link Rejection} or a {@link Pause}, it is
 * discarded and loaded again from the store, and if that keeps happening it is {@linkplain SetAside set aside}.
 */
public interface Machine {
    long NEVER = Long.MAX_VALUE;

    /** What the runtime holds for any machine, with its address. */
    long BASE_BYTES = 1_000;

    /**
     * Writes whatever has changed in memory since the last call. The runtime calls it between turns, at the latest
     * just before a commit, so that many commands share one write.
     */
    void save(Writes writes);

    /** When {@link #onTimer} is next needed, in epoch milliseconds on the injected clock. Asked around every turn. */
    long nextTimerAt();

    /**
     * Does a bounded amount of the work that has come due. If more is due, it is called again after the next commit.
     * A command waits for whatever was due when it arrived.
     */
    void onTimer(Turn turn);

    /** Whether there is nothing to remember, so that the runtime may drop this instance. */
    boolean isVacant();

    /**
     * An estimate of the heap that it holds for as long as it exists, outside the {@link Cache} and any
     * {@link Reservation}. It is asked at each save, so it must be quick. See {@link Turn#reserveResident}.
     */
    default long residentBytes() {
        return BASE_BYTES;
    }

    /** As {@link #nextTimerAt}, while a change of its definition is unfinished. A trial runs no other timers. */
    default long nextChangeAt() {
        return NEVER;
    }
}
