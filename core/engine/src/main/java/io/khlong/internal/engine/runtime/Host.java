package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Gives one machine its turns, in order: a paused turn, then due timers, then woken calls, then new ones. */
final class Host {
    /** One put can wake a thousand readers. After this many, or this much in their replies, others get the loop. */
    private static final int WOKEN_PER_SLICE = 32;

    private static final long WOKEN_BYTES_PER_SLICE = 1 << 20;

    private record FireTimer() implements Command<Machine, Done> {
        @Override
        public Done run(Machine machine, Turn turn) {
            machine.onTimer(turn);
            return Done.DONE;
        }
    }

    final Worker worker;
    final Partition partition;
    final Address address;
    final HostMemory memory;

    private final HostedTurn turn = new HostedTurn(this);
    private final Deque<Call<?>> arrived = new ArrayDeque<>(2);
    private final Deque<Call<?>> woken = new ArrayDeque<>(2);
    private final Set<Call<?>> parked = new LinkedHashSet<>();
    private Machine machine;
    private PartitionCommit.@Nullable Part filling;
    private @Nullable Call<?> paused;
    private @Nullable Call<?> timer;
    private boolean blocked;
    private boolean draining;
    private boolean retired;
    private boolean failed;
    private boolean holdsReadSlot;
    private int openAsks;
    private int wokenInCommit;
    private long wokenBytesInCommit;

    /** The time of the latest turn. */
    private long now;

    /** Belongs to {@link Timers}. */
    Timers.@Nullable Alarm alarm;

    Host(Worker worker, Partition partition, Address address, Machine machine) {
        this.worker = worker;
        this.partition = partition;
        this.address = address;
        this.machine = machine;
        this.memory = new HostMemory(this);
        this.now = worker.clock.now();
    }

    void submit(Call<?> call) {
        if (retired) {
            call.failed(Partition.unavailable());
            return;
        }
        call.queuedAt = worker.clock.now();
        arrived.add(call);
        drain();
    }

    /** Runs turns until there is nothing to do, or the machine has to wait. */
    void drain() {
        if (draining) {
            return;
        }
        draining = true;
        try {
            while (!blocked && !retired && takeTurn()) {
                // Each turn can make another possible.
            }
            if (!retired) {
                if (paused == null) {
                    memory.returnUnused();
                }
                worker.timers.wakeBy(this, blocked ? Machine.NEVER : nextTimerAt());
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            draining = false;
        }
    }

    private long nextTimerAt() {
        return worker.engine.trial ? machine.nextChangeAt() : machine.nextTimerAt();
    }

    private boolean takeTurn() {
        Deque<Call<?>> line = woken.isEmpty() ? arrived : woken;
        Call<?> call = paused;
        if (call == null) {
            // A call waits only for timers that were due when it was queued, and overdue timers run against a fixed
            // cut-off time. Otherwise timers that fall due faster than commits finish would block calls for ever.
            long due = nextTimerAt();
            if (due <= (line.isEmpty() ? worker.clock.now() : line.element().queuedAt)) {
                now = due > now ? worker.clock.now() : now;
                timer = new Call<>(new FireTimer(), worker.loop, 0);
                call = timer;
            } else if (line == woken
                    && (wokenInCommit >= WOKEN_PER_SLICE || wokenBytesInCommit >= WOKEN_BYTES_PER_SLICE)) {
                awaitCommit();
                return false;
            } else {
                call = line.poll();
            }
        }
        if (call == null) {
            return false;
        }
        // A paused turn runs again with the same time. Otherwise a read whose keys depend on the time would ask for
        // new keys for ever.
        if (call != timer && call != paused) {
            now = worker.clock.now();
        }
        boolean wasWoken = line == woken && call != timer;
        long allowance = worker.commits.replyAllowance();
        run(call);
        if (wasWoken) {
            wokenInCommit++;
            wokenBytesInCommit += allowance - worker.commits.replyAllowance();
        }
        return true;
    }

    private void run(Call<?> call) {
        PartitionCommit.Part part = part();
        paused = call;
        boolean answered = call.isCancelled() || turn.run(call, machine, now);
        Read missing = turn.takeMissingRead();
        if (missing != null) {
            fetch(call, missing);
            return;
        }
        if (turn.takeGaveWay()) {
            block();
            if (worker.commits.replyAllowance() > 0) {
                worker.afterOthers(this::unblock);
            } else {
                worker.commits.afterNextSeal(this::unblock);
            }
            return;
        }
        paused = null;
        call.reads.clear();
        call.progress = null;
        releaseReadSlot();
        WaitList parkedOn = turn.takeParkedOn();
        if (answered) {
            part.listeners.add(call);
        } else {
            parked.add(call);
        }
        WaitList wokenFrom = call.wokenFrom;
        call.wokenFrom = null;
        if (wokenFrom != null && wokenFrom != parkedOn) {
            wokenFrom.wakeInTurn();
        }
        if (machine instanceof SetAside && machine.isVacant()) {
            machine = worker.vacantMachine(address);
            partition.recovery.forget(address);
        }
        if (call == timer && nextTimerAt() <= now) {
            // Waiting for the commit keeps a long catch-up from outrunning the store or hogging the loop.
            awaitCommit();
        }
    }

    private void awaitCommit() {
        block();
        part().listeners.add(() -> worker.afterOthers(this::unblock));
    }

    private void fetch(Call<?> call, Read missing) {
        machine.save(turn);
        if (missing instanceof Read.OfKeys keys) {
            keys.includeKeysOf(arrived, machine, turn);
        }
        call.reads.add(missing);
        List<Read> reads = List.copyOf(call.reads);
        block();
        if (holdsReadSlot) {
            startReading(missing, reads);
            return;
        }
        worker.readSlots.acquire(() -> {
            holdsReadSlot = true;
            if (retired) {
                releaseReadSlot();
            } else {
                startReading(missing, reads);
            }
        });
    }

    private void startReading(Read missing, List<Read> reads) {
        List<Write> uncommitted = partition.uncommittedWrites();
        worker.readers.execute(() -> {
            try {
                missing.fetch(worker.store);
                reads.forEach(read -> read.overlay(uncommitted));
                worker.loop.execute(() -> readArrived(missing));
            } catch (RuntimeException | Error e) {
                worker.loop.execute(() -> fail(e));
            }
        });
    }

    /** What was read will join the cache, which is emptied only at a commit. */
    private void readArrived(Read read) {
        if (worker.cache.isOverfull()) {
            worker.commits.afterNextSeal(this::unblock);
        } else {
            turn.setReadAhead(read instanceof Read.OfKeys keys ? keys : null);
            unblock();
            turn.setReadAhead(null);
        }
    }

    private void releaseReadSlot() {
        if (holdsReadSlot) {
            holdsReadSlot = false;
            worker.readSlots.release();
        }
    }

    /** Holds calls back, as while the machine is being {@linkplain #resume loaded}. */
    void block() {
        blocked = true;
        worker.activity.blocked(this);
    }

    private void unblock() {
        blocked = false;
        worker.activity.unblocked(this);
        drain();
    }

    /** Goes on with a machine that has been read from the store. */
    void resume(Roots.Restored restored) {
        machine = restored.machine();
        memory.setResident(0);
        memory.inheritResident(restored.residentBytes());
        unblock();
    }

    /** This machine's part of the commit that is filling. Asking for it makes sure that a commit follows. */
    PartitionCommit.Part part() {
        if (filling == null) {
            filling = partition.batch().newPart(this);
        }
        return filling;
    }

    void saveForCommit() {
        if (retired) {
            return;
        }
        try {
            machine.save(turn);
            memory.setResident(machine.isVacant() ? 0 : machine.residentBytes());
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        filling = null;
        wokenInCommit = 0;
        wokenBytesInCommit = 0;
    }

    void afterCommit(Runnable action) {
        part().listeners.add(() -> {
            if (failed || partition.isDiscarded()) {
                return;
            }
            try {
                action.run();
            } catch (RuntimeException | Error e) {
                fail(e);
            }
            drain();
        });
    }

    void askOpened() {
        openAsks++;
    }

    void askClosed(Command<?, ?> result) {
        openAsks--;
        submit(new Call<>(result, worker.loop, 0));
    }

    void woken(Call<?> call) {
        call.queuedAt = worker.clock.now();
        woken.add(call);
    }

    void unparked(Call<?> call) {
        parked.remove(call);
    }

    void wakeParkedCalls() {
        List.copyOf(parked).forEach(call -> call.wake(false));
        drain();
    }

    void addStoredBytesTo(Map<String, Long> byAccount) {
        memory.updateShare();
        ObjLongConsumer<String> sum = (account, bytes) -> {
            if (bytes > 0) {
                byAccount.merge(account, bytes, Long::sum);
            }
        };
        if (machine instanceof Storing holder) {
            holder.reportTo(sum, address);
        }
        Outbox outbox = machine instanceof Sender sender ? sender.outbox() : null;
        if (outbox != null) {
            sum.accept(owner(), outbox.storedBytes());
        }
    }

    String owner() {
        return machine instanceof Storing holder ? holder.ownerAt(address) : address.account();
    }

    boolean isVacant() {
        return machine.isVacant();
    }

    boolean isRetired() {
        return retired;
    }

    boolean isDisposable() {
        return machine.isVacant() && !blocked && parked.isEmpty() && openAsks == 0;
    }

    /** The machine's memory is now suspect, so what it has not yet handed to the store is dropped with it. */
    private void fail(Throwable cause) {
        if (retired) {
            return;
        }
        if (!Recovery.isOwnFault(cause) || !partition.lease.holds()) {
            worker.owned.reload(partition, cause);
            return;
        }
        failed = true;
        partition.recovery.replace(this, cause);
        if (filling != null) {
            filling.abandon(Partition.unavailable());
        }
    }

    void retire(RuntimeException cause) {
        retired = true;
        worker.timers.cancel(this);
        worker.activity.unblocked(this);
        releaseReadSlot();
        memory.releaseAll();
        List<Call<?>> unanswered = new ArrayList<>(parked);
        unanswered.addAll(woken);
        unanswered.addAll(arrived);
        if (paused != null) {
            unanswered.add(paused);
        }
        unanswered.forEach(call -> call.failed(cause));
    }
}
