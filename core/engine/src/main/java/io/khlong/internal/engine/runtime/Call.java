package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.store.Key;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command on its way from the caller to its reply. Only the partition's loop touches it, but to cancel or hurry. */
final class Call<R> extends Pending<R> implements WaitList.Waiter, PartitionCommit.Listener {
    private final Loop loop;
    private long arrivedAtMillis;
    private Command<?, ?> command;
    private @Nullable R reply;
    private @Nullable Rejection rejection;
    private @Nullable Parking parking;

    /** When it joined its machine's line, on the injected clock. */
    long queuedAt;

    /** What the current run of the command has fetched so far. */
    final List<Read> reads = new ArrayList<>(0);

    /** See {@link Turn#progress}. */
    @Nullable
    Object progress;

    /** The list whose next waiter is woken unless this call parks there again. */
    @Nullable
    WaitList wokenFrom;

    private record Parking(Host host, WaitList list, Runnable cancelTimeout) {}

    Call(Command<?, R> command, Loop loop, long waitedMillis) {
        this.command = command;
        this.loop = loop;
        this.arrivedAtMillis = loop.monotonicMillis() - waitedMillis;
    }

    /** Runs the command and keeps its reply until the commit. */
    @SuppressWarnings("unchecked") // An address's kind fixes its machine's class; Turn.park requires the reply type.
    void run(Machine machine, Turn turn) {
        try {
            Command<Machine, R> typed = (Command<Machine, R>) command;
            reply = machine instanceof SetAside aside ? typed.runSetAside(aside, turn) : typed.run(machine, turn);
        } catch (Rejection e) {
            rejection = e;
        }
    }

    /** A command that is going to be rejected needs no keys. */
    @SuppressWarnings("unchecked") // As for run.
    List<Key> keysAhead(Machine machine, Turn turn) {
        try {
            return ((Command<Machine, R>) command).keysAhead(machine, turn);
        } catch (Rejection e) {
            return List.of();
        }
    }

    long waitedMillis() {
        return loop.monotonicMillis() - arrivedAtMillis;
    }

    void park(Host host, WaitList list, long untilWaitedMillis, Command<?, ?> next) {
        command = next;
        list.add(this);
        parking = new Parking(host, list, loop.schedule(this::timeOut, untilWaitedMillis - waitedMillis()));
    }

    @Override
    public void wake(boolean passOn) {
        Parking left = unpark();
        if (left != null) {
            wokenFrom = passOn ? left.list() : null;
            left.host().woken(this);
        }
    }

    @Override
    public void hurry() {
        loop.execute(() -> {
            arrivedAtMillis = loop.monotonicMillis() - WAIT_IS_OVER;
            timeOut();
        });
    }

    private void timeOut() {
        Parking left = parking;
        if (left != null) {
            wake(false);
            left.host().drain();
        }
    }

    private @Nullable Parking unpark() {
        Parking left = parking;
        if (left != null) {
            parking = null;
            left.list().remove(this);
            left.cancelTimeout().run();
            left.host().unparked(this);
        }
        return left;
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        boolean cancelled = super.cancel(mayInterrupt);
        if (cancelled) {
            loop.execute(this::unpark);
        }
        return cancelled;
    }

    @Override
    public void committed() {
        if (rejection == null) {
            complete(reply);
        } else {
            completeExceptionally(rejection);
        }
    }

    @Override
    public void failed(RuntimeException cause) {
        unpark();
        completeExceptionally(cause);
    }
}
