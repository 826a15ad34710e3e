package io.khlong.internal.backlog;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The order of a FIFO queue: a group is served from its oldest message onward, as far as the first that is not ready.
 * Like AWS, it looks for a free group only in a window at the front of the queue. The window follows from the pages, so
 * it is not stored. Its size depends on how many groups it holds and not on how deep they are, and no other kind of data
 * evicts it, so a blocked message is looked at once and not by every receive.
 */
final class FifoOrder implements ServingOrder {
    static final int LOOK_AHEAD = 120_000;

    /** Kept in view even when there is enough to serve, so that the groups near the front take turns. */
    private static final int MIN_WINDOW = 1024;

    private final Cache cache;
    private final Pages pages;
    private final Log log;
    private final TimeIndex byAge;
    private final LongSupplier readyInQueue;
    private @Nullable Window window;

    FifoOrder(Cache cache, Pages pages, Log log, TimeIndex byAge, LongSupplier readyInQueue) {
        this.cache = cache;
        this.readyInQueue = readyInQueue;
        this.pages = pages;
        this.log = log;
        this.byAge = byAge;
    }

    private final class Window extends Cache.Item {
        private final Map<Long, Group> groups = new HashMap<>();

        /** The groups whose oldest message is ready, or may be. One that comes free goes to the back. */
        private final Set<Group> free = new LinkedHashSet<>();

        /** Every message below this is in the window. */
        private long end;

        private int size;
        private int ready;

        Window(long start) {
            end = start;
        }

        void admit(Slot slot) {
            Group group = groups.computeIfAbsent(slot.group, hash -> new Group());
            group.append(slot);
            review(group);
            size++;
            ready += countOf(slot.state);
            end = slot.sequence + 1;
        }

        void review(Group group) {
            if (group.isReadyAt(0) || group.isUnknownAt(0)) {
                free.add(group);
            } else {
                free.remove(group);
            }
        }

        Group groupOf(Slot slot) {
            return requireNonNull(groups.get(slot.group));
        }

        boolean canGrow() {
            return size < LOOK_AHEAD && end < log.end();
        }

        void grow(Turn turn) {
            Page page = pages.ceiling(turn, Page.numberOf(end));
            for (Slot slot : page.slots()) {
                if (size == LOOK_AHEAD) {
                    return;
                }
                if (slot.sequence >= end) {
                    admit(slot);
                }
            }
            end = Math.min(page.firstSequence() + Page.SLOTS, log.end());
        }

        /** Scans on for more of a group's messages. Other groups whose untracked messages start in that range gain too. */
        void trackMoreOf(Turn turn, Group wanted) {
            long start = wanted.untrackedFrom;
            long reached = start;
            Set<Group> found = new LinkedHashSet<>(List.of(wanted));
            try {
                while (wanted.canTrackMore()) {
                    check(reached < end, "a group's messages are in the window");
                    Page page = pages.ceiling(turn, Page.numberOf(reached));
                    for (Slot slot : page.slots()) {
                        Group group = slot.sequence >= reached && slot.sequence < end ? groupOf(slot) : null;
                        if (group != null
                                && group.canTrackMore()
                                && group.untrackedFrom >= start
                                && group.untrackedFrom <= slot.sequence) {
                            group.found(slot);
                            found.add(group);
                        }
                    }
                    reached = Math.min(page.firstSequence() + Page.SLOTS, end);
                }
            } finally {
                // Also when the turn pauses, so that it goes on from here.
                for (Group group : found) {
                    group.untrackedFrom = group.canTrackMore() ? reached : group.untrackedFrom;
                    review(group);
                }
            }
        }

        void weigh() {
            long tracked = Math.min(size, (long) Group.MAX_TRACKED * groups.size());
            cache.useCostly(this, 300 + 12 * tracked + 120L * groups.size() + 48L * free.size());
        }

        @Override
        protected void evict() {
            window = null;
        }
    }

    @Override
    public int laneFor(long group, long sequence) {
        return 0;
    }

    @Override
    public void added(Slot slot) {
        if (window != null && window.end == slot.sequence && window.canGrow()) {
            window.admit(slot);
        }
    }

    @Override
    public void changed(Slot slot, Slot.State before) {
        if (window != null && slot.sequence < window.end) {
            Group group = window.groupOf(slot);
            group.update(slot);
            window.ready += countOf(slot.state) - countOf(before);
            window.review(group);
        }
    }

    @Override
    public void removed(Slot slot) {
        if (window != null && slot.sequence < window.end) {
            Group group = window.groupOf(slot);
            group.remove(slot);
            window.review(group);
            window.size--;
            window.ready -= countOf(slot.state);
            if (group.isEmpty()) {
                window.groups.remove(slot.group);
            }
        }
    }

    @Override
    public List<Slot> chooseFairly(Turn turn, int max) {
        return chooseOldest(turn, max, Long.MAX_VALUE);
    }

    @Override
    public List<Slot> chooseOldest(Turn turn, int max, long below) {
        if (window == null) {
            // In a FIFO queue the send times rise with the sequence numbers.
            window = new Window(byAge.earliestPage(turn) * Page.SLOTS);
        }
        Window view = window;
        while (view.size < MIN_WINDOW && view.canGrow()) {
            view.grow(turn);
        }
        List<Slot> chosen = chooseWithin(turn, view, max, below);
        // What lies beyond the last ready message is delayed, and not worth looking at.
        while (chosen.size() < max && view.canGrow() && view.end < below && view.ready < readyInQueue.getAsLong()) {
            view.grow(turn);
            chosen = chooseWithin(turn, view, max, below);
        }
        return chosen;
    }

    private List<Slot> chooseWithin(Turn turn, Window view, int max, long below) {
        List<Slot> chosen = new ArrayList<>(max);
        for (Group unknown = choose(turn, view, chosen, max, below);
                unknown != null;
                unknown = choose(turn, view, chosen, max, below)) {
            view.trackMoreOf(turn, unknown);
            chosen.clear();
        }
        return chosen;
    }

    /** Fills the list, unless it comes to a group whose next message has yet to be found. Then it returns that group. */
    private @Nullable Group choose(Turn turn, Window view, List<Slot> chosen, int max, long below) {
        for (Group group : view.free) {
            int position = 0;
            for (; group.isReadyAt(position) && group.sequenceAt(position) < below; position++) {
                long sequence = group.sequenceAt(position);
                chosen.add(
                        requireNonNull(pages.get(turn, Page.numberOf(sequence)).slot(sequence)));
                if (chosen.size() == max) {
                    return null;
                }
            }
            if (group.isUnknownAt(position)) {
                return group;
            }
        }
        return null;
    }

    private static int countOf(Slot.State state) {
        return state == Slot.State.READY ? 1 : 0;
    }

    @Override
    public void save(Writes writes) {
        if (window != null) {
            window.weigh();
        }
    }

    @Override
    public void encode(Encoder out) {}

    @Override
    public void decode(Decoder in) {}

    @Override
    public void release() {
        if (window != null) {
            cache.forget(window);
        }
    }
}
