package io.khlong.internal.engine.runtime;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.EngineRefusal;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Pause;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The {@link Turn} that a {@link Host} gives its machine, reused from one call to the next. */
final class HostedTurn implements Turn {
    private final Host host;
    private @Nullable Call<?> call;
    private long now;
    private boolean wrote;
    private boolean gaveWay;
    private @Nullable Read missingRead;
    private @Nullable WaitList parkedOn;

    /** What was read for the calls in line. It is good until the machine next writes or waits. */
    private Read.@Nullable OfKeys readAhead;

    HostedTurn(Host host) {
        this.host = host;
    }

    /** Returns false if the command paused. */
    boolean run(Call<?> call, Machine machine, long now) {
        this.call = call;
        this.now = now;
        wrote = false;
        try {
            call.run(machine, this);
            return true;
        } catch (Pause pause) {
            return false;
        } finally {
            this.call = null;
        }
    }

    @Nullable
    Read takeMissingRead() {
        Read read = missingRead;
        missingRead = null;
        return read;
    }

    void setReadAhead(Read.@Nullable OfKeys read) {
        readAhead = read;
    }

    boolean takeGaveWay() {
        boolean taken = gaveWay;
        gaveWay = false;
        return taken;
    }

    @Nullable
    WaitList takeParkedOn() {
        WaitList list = parkedOn;
        parkedOn = null;
        return list;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public RandomGenerator random() {
        return host.worker.random;
    }

    @Override
    public Map<Key, byte[]> getAll(List<Key> keys) {
        if (keys.isEmpty()) {
            return Map.of();
        }
        for (Read read : fetched()) {
            if (read instanceof Read.OfKeys known && known.keys.containsAll(keys)) {
                return known.valuesOf(keys);
            }
        }
        if (readAhead != null && readAhead.ahead.containsAll(keys)) {
            return readAhead.valuesOf(keys);
        }
        missingRead = new Read.OfKeys(keys);
        throw new Pause();
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Read.Range range = new Read.Range(from, to, maxRows, maxBytes);
        for (Read read : fetched()) {
            if (read instanceof Read.OfRange known && known.range.equals(range)) {
                return known.result();
            }
        }
        missingRead = new Read.OfRange(range);
        throw new Pause();
    }

    private List<Read> fetched() {
        check(!wrote, "a turn reads before it writes");
        return requireNonNull(call).reads;
    }

    @Override
    public <T> T progress(Class<T> type, Supplier<T> start) {
        Call<?> running = requireNonNull(call);
        if (running.progress == null) {
            running.progress = start.get();
        }
        return type.cast(running.progress);
    }

    @Override
    public boolean mayBeCommitted(Key key) {
        return host.worker.store.mayContain(key);
    }

    @Override
    public boolean isStoreSealed() {
        return host.worker.store.isSealed();
    }

    @Override
    public long waitedMillis() {
        return host.worker.isStopping() || host.partition.isLeaving()
                ? Pending.WAIT_IS_OVER
                : requireNonNull(call).waitedMillis();
    }

    @Override
    public Pause park(WaitList list, long untilWaitedMillis, Command<?, ?> next) {
        requireNonNull(call).park(host, list, untilWaitedMillis, next);
        parkedOn = list;
        return new Pause();
    }

    @Override
    public <R> void ask(Address other, Command<?, R> command, Function<R, Command<?, ?>> onReply) {
        new Ask<>(host, other, command, onReply, null).start();
    }

    @Override
    public <R> void askOnce(
            Address other, Command<?, R> command, Function<R, Command<?, ?>> onReply, Command<?, ?> onFailure) {
        new Ask<>(host, other, command, onReply, onFailure).start();
    }

    @Override
    public <R> Runnable watch(Address other, Command<?, Optional<R>> command, Function<R, Command<?, ?>> onReply) {
        Watch<R> watch = new Watch<>(host, other, command, onReply);
        watch.start();
        return watch::cancel;
    }

    @Override
    public Pause giveWay() {
        check(!wrote, "a turn gives way before it writes");
        gaveWay = true;
        return new Pause();
    }

    @Override
    public boolean tryReserveResident(long bytes) {
        return host.memory.tryReserveResident(bytes);
    }

    @Override
    public Reservation.Lender lender() {
        return host.memory;
    }

    @Override
    public Space.Level spaceLevel() {
        Space space = host.worker.store.space();
        return space == null ? Space.Level.AMPLE : space.level();
    }

    @Override
    public void requireSpace() {
        Space space = host.worker.store.space();
        if (space != null && space.level() != Space.Level.AMPLE) {
            host.worker.engine.spaceRefusals.increment();
            throw EngineRefusal.STORE_FULL.because(space.advice());
        }
    }

    @Override
    public long replyAllowance() {
        return host.worker.commits.replyAllowance();
    }

    @Override
    public void replyHolds(long bytes) {
        host.worker.commits.replyHolds(bytes);
    }

    @Override
    public void put(Key key, byte[] value) {
        write(new Write.Put(key, value));
    }

    @Override
    public void delete(Key key) {
        write(new Write.Delete(key));
    }

    @Override
    public void deleteRange(Key from, Key to) {
        if (from.compareTo(to) < 0) {
            write(new Write.DeleteRange(from, to));
        }
    }

    private void write(Write write) {
        wrote = true;
        readAhead = null;
        host.part().writes.add(write);
    }

    @Override
    public void afterCommit(Runnable action) {
        host.afterCommit(action);
    }
}
