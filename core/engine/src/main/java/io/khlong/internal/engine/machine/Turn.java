package io.khlong.internal.engine.machine;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Space;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * All that a command or timer may know of the world, and do to it.
 *
 * <p>A read whose answer is not at hand throws {@link Pause}. The runtime fetches the data off the thread and runs the
 * command again from its start, with no other turn in between. So <b>read first, then change</b>: whatever a turn
 * changes before its last read must be right on its own, and must not be a direct write. Reads see everything that
 * the machine had changed when it paused, committed or not.
 */
public interface Turn extends Writes {
    /** Epoch milliseconds on the injected clock. It never goes backwards. */
    long now();

    /** Unpredictable, so it is fit for secrets. */
    RandomGenerator random();

    /** A positive resource id. At 63 random bits, none is ever drawn twice in practice. */
    default long newId() {
        return random().nextLong(1, Long.MAX_VALUE);
    }

    default UUID newUuid() {
        return Uuids.random(random());
    }

    /** The values of those keys that exist. */
    Map<Key, byte[]> getAll(List<Key> keys);

    default byte @Nullable [] get(Key key) {
        return getAll(List.of(key)).get(key);
    }

    /** As {@link StoreReader#scan}, except that uncommitted writes can make it return more rows, or fewer, or none. */
    Scan scan(Key from, Key to, int maxRows, long maxBytes);

    /** A value that lasts from one run of a paused command to the next, so that it can go on where it stopped. */
    <T> T progress(Class<T> type, Supplier<T> start);

    /** False only if the key is certainly not in the <em>committed</em> state. It never pauses. */
    boolean mayBeCommitted(Key key);

    /** Whether stored values are encrypted. Keys never are. */
    boolean isStoreSealed();

    /** Real time since the command first arrived. */
    long waitedMillis();

    /**
     * Puts the caller on a list, keeping the turn's changes: {@code throw turn.park(...)}. {@code next} runs in this
     * command's place when the list is woken or {@link #waitedMillis} reaches the limit, and must have its reply type.
     * If the caller has left by then, nothing runs.
     */
    Pause park(WaitList list, long untilWaitedMillis, Command<?, ?> next);

    /**
     * Sends a command to another machine at once, so it must reveal only what is durable. It is repeated until it is
     * answered; the command that {@code onReply} makes then runs on this machine, unless that has been reloaded.
     */
    <R> void ask(Address other, Command<?, R> command, Function<R, Command<?, ?>> onReply);

    /**
     * As {@link #ask}, for a command that holds memory or can be lost. If it is not answered it is not repeated, and
     * {@code onFailure} runs on this machine instead. The other machine may have run it all the same.
     */
    <R> void askOnce(Address other, Command<?, R> command, Function<R, Command<?, ?>> onReply, Command<?, ?> onFailure);

    /**
     * As {@link #ask}, for a command that waits for something to happen, however long that takes. It is repeated until
     * its reply is not empty, and a jump of the clock does not wait for it. Returns what cancels it.
     */
    <R> Runnable watch(Address other, Command<?, Optional<R>> command, Function<R, Command<?, ?>> onReply);

    /**
     * Lets the loop serve others, and then runs the command again from its start, with no other turn of this machine in
     * between: {@code throw turn.giveWay()}. It is for a long computation, whose progress the machine keeps, and for
     * work that finds the {@link #replyAllowance} used up, which then runs in the next commit.
     */
    Pause giveWay();

    /** Claims memory for {@link Machine#residentBytes} to grow by, or returns false if the server has none to spare. */
    boolean tryReserveResident(long bytes);

    /** The same for a client's call, which is refused instead. It comes before the turn's first change. */
    default void reserveResident(long bytes) {
        if (!tryReserveResident(bytes)) {
            throw EngineRefusal.MEMORY_FULL.because(
                    (lender().budget().isShared() ? "This account's share of the" : "The")
                            + " server's memory for resources is used up. Delete some, or give"
                            + " it a larger heap, as with KHLONG_JAVA_OPTS=-Xmx4g.");
        }
    }

    /** For {@link Reservation}. */
    Reservation.Lender lender();

    Space.Level spaceLevel();

    /** Refuses a client's new data while the store is short of space. It comes before the turn's first change. */
    void requireSpace();

    /** How many more payload bytes the replies that wait for this commit should hold. It can be negative. */
    long replyAllowance();

    /** Counts payload bytes against {@link #replyAllowance}. */
    void replyHolds(long bytes);
}
