package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.List;

/** What one machine holds of the server's {@link MemoryBudget}, so that all of it goes back when the machine does. */
final class HostMemory implements Reservation.Lender {
    private final Host host;
    private final MemoryBudget budget;
    private final List<Reservation> reservations = new ArrayList<>(0);
    private long residentBytes;

    /** What the budget counts against an account's share. Nothing is counted until it is shared. */
    private long sharedBytes;

    private String sharedBy = "";

    HostMemory(Host host) {
        this.host = host;
        this.budget = host.worker.memory;
    }

    @Override
    public MemoryBudget budget() {
        return budget;
    }

    @Override
    public void track(Reservation reservation) {
        if (!reservations.contains(reservation)) {
            reservations.add(reservation);
        }
    }

    @Override
    public void wake(Runnable action) {
        host.worker.loop.execute(() -> {
            action.run();
            host.drain();
        });
    }

    boolean tryReserveResident(long bytes) {
        if (bytes > 0 && !(isWithinShare(bytes) && budget.tryAddResident(bytes))) {
            return false;
        }
        residentBytes += Math.max(0, bytes);
        updateShare();
        return true;
    }

    private boolean isWithinShare(long bytes) {
        return !budget.isShared() || host.owner().isEmpty() || budget.isWithinShare(host.owner(), bytes);
    }

    void updateShare() {
        long bytes = budget.isShared() ? residentBytes : 0;
        if (bytes != sharedBytes) {
            if (sharedBytes != 0) {
                budget.adjustShare(sharedBy, -sharedBytes);
            }
            sharedBy = host.owner();
            sharedBytes = bytes;
            if (bytes != 0) {
                budget.adjustShare(sharedBy, bytes);
            }
        }
    }

    /** Takes over bytes that the budget has counted already. */
    void inheritResident(long bytes) {
        residentBytes += bytes;
    }

    void setResident(long bytes) {
        if (bytes != residentBytes) {
            budget.adjustResident(bytes - residentBytes);
            residentBytes = bytes;
            updateShare();
        }
    }

    void returnUnused() {
        if (!reservations.isEmpty()) {
            reservations.removeIf(Reservation::returnUnused);
        }
    }

    void releaseAll() {
        reservations.forEach(Reservation::releaseAll);
        reservations.clear();
        setResident(0);
    }
}
