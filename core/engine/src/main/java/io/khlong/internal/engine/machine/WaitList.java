package io.khlong.internal.engine.machine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Commands that wait for something to happen in a machine, oldest first. Woken ones run before any new command. */
public final class WaitList {
    /** The runtime's handle on a parked command. */
    public interface Waiter {
        /** With {@code passOn}, a command that does not park here again wakes the next one. */
        void wake(boolean passOn);
    }

    private final Set<Waiter> waiters = new LinkedHashSet<>();

    /** For something that waiters use up: wakes them one by one, until one finds that it must still wait. */
    public void wakeInTurn() {
        if (!waiters.isEmpty()) {
            Waiter oldest = waiters.iterator().next();
            waiters.remove(oldest);
            oldest.wake(true);
        }
    }

    public int size() {
        return waiters.size();
    }

    public void wakeAll() {
        if (!waiters.isEmpty()) {
            List<Waiter> all = List.copyOf(waiters);
            waiters.clear();
            all.forEach(waiter -> waiter.wake(false));
        }
    }

    /** For the runtime. */
    public void add(Waiter waiter) {
        waiters.add(waiter);
    }

    /** For the runtime. */
    public void remove(Waiter waiter) {
        waiters.remove(waiter);
    }
}
