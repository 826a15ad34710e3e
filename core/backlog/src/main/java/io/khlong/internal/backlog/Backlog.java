package io.khlong.internal.backlog;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.state.StoredSet;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The messages of one queue: their bytes in a log, their states in pages, and indexes of the pages by time. Memory
 * holds a cache of these and a few counters, so neither its size nor the time to restore it grows with the backlog.
 *
 * <p>Methods that take a {@link Turn} may pause it. The others never read.
 */
public final class Backlog {
    private static final int VERSION = 2;
    private static final int PAGES_PER_TURN = 128;

    public record Counts(long ready, long inFlight, long delayed) {}

    /** The record from which everything else is found. */
    private record Head(long nextSequence, StoredSet.Member hiddenFloor, StoredSet.Member ageFloor) {}

    private final Key space;
    private final Log log;
    private final Pages pages;
    private final TimeIndex byHiddenUntil;
    private final TimeIndex byAge;
    private final ServingOrder order;
    private final BacklogScan survey;
    private long ready;
    private long inFlight;
    private long delayed;
    private long bytes;

    /** The first page that {@link #bytes} has yet to take in, after a head of version 1, which had no size. */
    private long unmeasuredFrom = Machine.NEVER;

    /** The next page whose messages have yet to follow a change of a FIFO queue's delay. */
    private long redelayFrom = Machine.NEVER;

    private boolean changed;

    /** Since the backlog was loaded. */
    private long expired;

    private Backlog(Key space, Cache cache, boolean fifo, Head head) {
        this.space = space;
        this.log = new Log(space.tag('l'), cache, 0, head.nextSequence());
        this.pages = new Pages(space.tag('p'), cache, head.nextSequence());
        this.byHiddenUntil = new TimeIndex(space.tag('h'), cache, pages, head.hiddenFloor());
        this.byAge = new TimeIndex(space.tag('a'), cache, pages, head.ageFloor());
        this.survey = new BacklogScan(pages, log, byAge);
        this.order = fifo
                ? new FifoOrder(cache, pages, log, byAge, () -> ready)
                : new FairOrder(space.tag('r'), cache, pages);
    }

    public static Backlog empty(Key space, Cache cache, boolean fifo, long nextSequence) {
        Head head = new Head(nextSequence, StoredSet.Member.NONE, StoredSet.Member.NONE);
        Backlog backlog = new Backlog(space, cache, fifo, head);
        backlog.changed = true;
        return backlog;
    }

    public static Backlog restore(Key space, Cache cache, boolean fifo, StoreReader store) {
        Decoder in = new Decoder(requireNonNull(store.get(space), "The store has lost the head of a queue"), VERSION);
        Head head = new Head(in.number(), StoredSet.Member.decode(in), StoredSet.Member.decode(in));
        Backlog backlog = new Backlog(space, cache, fifo, head);
        backlog.ready = in.number();
        backlog.inFlight = in.number();
        backlog.delayed = in.number();
        backlog.redelayFrom = in.number();
        backlog.order.decode(in);
        backlog.bytes = in.version() < 2 ? 0 : in.number();
        backlog.unmeasuredFrom = in.version() < 2 ? 0 : in.number();
        backlog.pages.restore(store);
        return backlog;
    }

    public void save(Writes writes) {
        log.save(writes);
        pages.save(writes, log);
        byHiddenUntil.save(writes);
        byAge.save(writes);
        order.save(writes);
        if (changed) {
            changed = false;
            Encoder out = new Encoder(VERSION, 128).number(log.end());
            byHiddenUntil.floor().encode(out);
            byAge.floor().encode(out);
            order.encode(out.number(ready).number(inFlight).number(delayed).number(redelayFrom));
            writes.put(space, out.number(bytes).number(unmeasuredFrom).toBytes());
        }
    }

    /** Returns the memory of a backlog whose keys the owner is deleting. */
    public void release() {
        log.release();
        pages.release();
        byHiddenUntil.release();
        byAge.release();
        order.release();
    }

    public Counts counts() {
        return new Counts(ready, inFlight, delayed);
    }

    /** The stored size of its messages. */
    public long bytes() {
        return bytes;
    }

    public long expired() {
        return expired;
    }

    public BacklogScan survey() {
        return survey;
    }

    public long nextSequence() {
        return log.end();
    }

    /** Returns the message's sequence number. */
    public long append(byte[] entry, Arrival arrival, long now) {
        return add(entry, arrival, now).sequence;
    }

    /** As {@link #append}, for a caller that goes on to lease the message. */
    public Slot add(byte[] entry, Arrival arrival, long now) {
        boolean startsChunk = log.wouldStartChunk(entry.length);
        long sequence = log.append(entry);
        Page page = pages.forAppending(sequence);
        Slot slot = new Slot(page, sequence);
        slot.size = entry.length;
        slot.sentAt = arrival.sentAt();
        slot.group = arrival.groupHash();
        slot.lane = order.laneFor(slot.group, sequence);
        slot.receiveCount = arrival.receiveCount();
        slot.inheritedCount = arrival.receiveCount();
        slot.firstReceivedAt = arrival.firstReceivedAt();
        if (arrival.visibleAt() > now) {
            slot.state = Slot.State.DELAYED;
            setHiddenUntil(slot, arrival.visibleAt());
        }
        page.add(slot, startsChunk);
        page.indexedSentAt = byAge.move(page, page.indexedSentAt, Math.min(page.indexedSentAt, slot.sentAt));
        bytes += page.number < unmeasuredFrom ? slot.size : 0;
        count(slot.state, 1);
        order.added(slot);
        markChanged(page);
        return slot;
    }

    /** The next messages to serve, none of which is taken yet. */
    public List<Slot> chooseFairly(Turn turn, long max) {
        int wanted = (int) Math.min(max, ready);
        return wanted <= 0 ? List.of() : order.chooseFairly(turn, wanted);
    }

    /** The same with no regard for tenants, and only among the messages below a sequence number. */
    public List<Slot> chooseOldest(Turn turn, long max, long below) {
        int wanted = (int) Math.min(max, ready);
        return wanted <= 0 ? List.of() : order.chooseOldest(turn, wanted, below);
    }

    /** Whether a FIFO queue has a ready message, and also one in any state below a sequence number. */
    public boolean mayYetServeBelow(Turn turn, long sequence) {
        return ready > 0 && pages.get(turn, byAge.earliestPage(turn)).slots().get(0).sequence < sequence;
    }

    /** Those of these messages that are still here, by sequence number. */
    public Map<Long, Slot> find(Turn turn, List<Long> sequences) {
        Set<Long> numbers = new HashSet<>();
        sequences.forEach(sequence -> numbers.add(Page.numberOf(sequence)));
        Map<Long, Page> found = pages.getAll(turn, numbers);
        Map<Long, Slot> slots = new HashMap<>();
        for (Long sequence : sequences) {
            Page page = sequence < 0 ? null : found.get(Page.numberOf(sequence));
            Slot slot = page == null ? null : page.slot(sequence);
            if (slot != null) {
                slots.put(sequence, slot);
            }
        }
        return slots;
    }

    /** As {@link Log#slice}. */
    public ByteSlice entryOf(Turn turn, Slot slot) {
        return log.slice(turn, slot.sequence);
    }

    /** Hands a message to a receiver, who proves that with the token. */
    public void lease(Slot slot, long token, long now, long until) {
        if (slot.receiveCount++ == 0) {
            slot.firstReceivedAt = now;
        }
        slot.leasedAt = now;
        slot.firstToken = slot.token == 0 ? token : slot.firstToken;
        slot.token = token;
        slot.visibilityChanged = false;
        slot.moveRefused = false;
        renew(slot, until);
    }

    /** Restarts a lease's timeout, and changes nothing else about it. */
    public void renew(Slot slot, long until) {
        setHiddenUntil(slot, until);
        setState(slot, Slot.State.IN_FLIGHT);
    }

    public void changeVisibility(Slot slot, long now, long until) {
        slot.visibilityChanged = true;
        if (until > now) {
            renew(slot, until);
        } else {
            setState(slot, Slot.State.READY);
        }
    }

    /** Holds a message back, and its FIFO group with it, until it is removed or the move is refused. */
    public void beginMove(Slot slot) {
        slot.token = 0;
        setState(slot, Slot.State.MOVING);
    }

    public void moveRefused(Slot slot) {
        slot.moveRefused = true;
        setState(slot, Slot.State.READY);
    }

    public void remove(Slot slot) {
        Page page = slot.page;
        page.remove(slot);
        bytes -= page.number < unmeasuredFrom ? slot.size : 0;
        count(slot.state, -1);
        order.removed(slot);
        if (page.isEmpty()) {
            page.indexedHiddenUntil = byHiddenUntil.move(page, page.indexedHiddenUntil, Machine.NEVER);
            page.indexedSentAt = byAge.move(page, page.indexedSentAt, Machine.NEVER);
        }
        markChanged(page);
    }

    /** Has the timer apply the queue's delay afresh to each message that has not been received here. */
    public void delayChanged() {
        redelayFrom = 0;
        changed = true;
    }

    public long nextTimerAt(long retentionMillis) {
        long oldest = byAge.earliestTime();
        long expiry = oldest == Machine.NEVER ? Machine.NEVER : oldest + retentionMillis;
        return redelayFrom == Machine.NEVER && unmeasuredFrom == Machine.NEVER
                ? Math.min(expiry, byHiddenUntil.earliestTime())
                : 0;
    }

    /** Does one kind of work in a turn, because a turn that paused in a second kind would repeat the first. */
    public void onTimer(Turn turn, long retentionMillis, long delayMillis) {
        long cutoff = turn.now() - retentionMillis;
        if (byAge.earliestTime() <= cutoff) {
            byAge.pagesUpTo(turn, cutoff).forEach(page -> expire(page, cutoff));
        } else if (redelayFrom != Machine.NEVER) {
            redelay(turn, delayMillis);
        } else if (unmeasuredFrom != Machine.NEVER) {
            unmeasuredFrom = visitSome(turn, unmeasuredFrom, slot -> bytes += slot.size);
        } else {
            byHiddenUntil.pagesUpTo(turn, turn.now()).forEach(page -> reveal(page, turn.now()));
        }
    }

    private void expire(Page page, long cutoff) {
        long oldestLeft = Machine.NEVER;
        for (Slot slot : page.slots()) {
            if (slot.sentAt <= cutoff) {
                expired++;
                remove(slot);
            } else {
                oldestLeft = Math.min(oldestLeft, slot.sentAt);
            }
        }
        page.indexedSentAt = byAge.move(page, page.indexedSentAt, oldestLeft);
        markChanged(page);
    }

    private void reveal(Page page, long now) {
        long next = Machine.NEVER;
        for (Slot slot : page.slots()) {
            if (slot.isHiddenForATime() && slot.hiddenUntil <= now) {
                setState(slot, Slot.State.READY);
            } else if (slot.isHiddenForATime()) {
                next = Math.min(next, slot.hiddenUntil);
            }
        }
        page.indexedHiddenUntil = byHiddenUntil.move(page, page.indexedHiddenUntil, next);
        markChanged(page);
    }

    private void redelay(Turn turn, long delayMillis) {
        redelayFrom = visitSome(turn, redelayFrom, slot -> {
            if (slot.receiveCount == slot.inheritedCount && slot.state != Slot.State.MOVING) {
                applyDelay(slot, slot.sentAt + delayMillis, turn.now());
            }
        });
    }

    /** Reads some pages, and then visits their messages. Returns the page at which to go on, or NEVER. */
    private long visitSome(Turn turn, long fromPage, Consumer<Slot> visitor) {
        List<Page> batch = new ArrayList<>();
        long next = fromPage;
        while (batch.size() < PAGES_PER_TURN && next * Page.SLOTS < log.end()) {
            Page page = pages.ceiling(turn, next);
            batch.add(page);
            next = page.number + 1;
        }
        batch.forEach(page -> page.slots().forEach(visitor));
        changed = true;
        return next * Page.SLOTS < log.end() ? next : Machine.NEVER;
    }

    private void applyDelay(Slot slot, long visibleAt, long now) {
        if (visibleAt > now) {
            setHiddenUntil(slot, visibleAt);
            setState(slot, Slot.State.DELAYED);
        } else if (slot.state == Slot.State.DELAYED) {
            setState(slot, Slot.State.READY);
        }
    }

    // The index only ever moves earlier here. A page that turns out to have nothing due is put right by the timer.
    private void setHiddenUntil(Slot slot, long until) {
        Page page = slot.page;
        slot.hiddenUntil = until;
        page.indexedHiddenUntil =
                byHiddenUntil.move(page, page.indexedHiddenUntil, Math.min(page.indexedHiddenUntil, until));
    }

    private void setState(Slot slot, Slot.State state) {
        Slot.State before = slot.state;
        if (state != before) {
            slot.state = state;
            slot.page.stateChanged(slot);
            count(before, -1);
            count(state, 1);
            order.changed(slot, before);
        }
        markChanged(slot.page);
    }

    private void count(Slot.State state, int change) {
        switch (state) {
            case READY -> ready += change;
            case DELAYED -> delayed += change;
            case IN_FLIGHT, MOVING -> inFlight += change;
        }
    }

    private void markChanged(Page page) {
        pages.changed(page);
        changed = true;
    }
}
