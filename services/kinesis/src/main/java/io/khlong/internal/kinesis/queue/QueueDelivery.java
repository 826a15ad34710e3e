package io.khlong.internal.kinesis.queue;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.Shards;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which records of its stream a queue has yet to deliver. Each is in one place: beyond the cursor, in the backlog of
 * leases, or among the dead letters. All three are saved in the stream's own commit, so a move cannot lose one.
 */
public final class QueueDelivery {
    /** The counters start from when the stream was loaded. */
    public record Totals(
            QueueLeases.Totals records,
            QueueLeases.Totals deadLetters,
            long deadLettered,
            long restored,
            long expired) {}

    final Shards shards;
    final QueueCursor cursor;
    final QueueLeases live;
    final QueueLeases dead;

    /** Receives take turns to prefer new records and returned ones, so that neither kind can hold up the other. */
    boolean prefersUnread;

    private long deadLettered;
    private long restored;
    private long expiredOnReceive;

    /**
     * Without a store, it is new.
     *
     * @param onCaughtUp is told of a shard in which the queue has no unread record left
     */
    public QueueDelivery(
            Key space,
            Cache cache,
            Shards shards,
            long startTime,
            Consumer<Shard> onCaughtUp,
            @Nullable StoreReader store) {
        this.shards = shards;
        this.cursor = new QueueCursor(space.tag('c'), shards, startTime, onCaughtUp);
        this.live = leasesIn(space.tag('l'), cache, store);
        this.dead = leasesIn(space.tag('d'), cache, store);
        if (store != null) {
            cursor.restore(store);
        }
    }

    private static QueueLeases leasesIn(Key space, Cache cache, @Nullable StoreReader store) {
        return new QueueLeases(
                store == null ? Backlog.empty(space, cache, false, 0) : Backlog.restore(space, cache, false, store));
    }

    /** Has a new queue leave out every record so far. */
    public void startAtEnds() {
        cursor.startAtEnds();
    }

    public QueueLeases leases(boolean deadLetters) {
        return deadLetters ? dead : live;
    }

    /** Whether a receive has anything to look at. */
    public boolean canServe(QueueLeases leases) {
        return leases.room() > 0 && (leases.backlog.counts().ready() > 0 || (leases == live && cursor.hasUnread()));
    }

    public void arrived(Shard shard) {
        cursor.arrived(shard);
        wakePolls(live);
    }

    public void trimmed(Shard shard) {
        cursor.trimmed(shard);
    }

    /** Ends a turn that may have made a record visible. */
    public void wakePolls() {
        wakePolls(live);
        wakePolls(dead);
    }

    private void wakePolls(QueueLeases leases) {
        if (canServe(leases)) {
            leases.polls.wakeInTurn();
        }
    }

    /** It may pause the turn. */
    void deadLetter(Turn turn, Slot slot) {
        dead.add(live.referenceOf(turn, slot), slot.sentAt(), slot.receiveCount(), slot.firstReceivedAt());
        live.backlog.remove(slot);
        deadLettered++;
        wakePolls(dead);
    }

    /** For an entry whose record has expired since the timer last ran. */
    void expire(QueueLeases leases, Slot slot) {
        leases.backlog.remove(slot);
        expiredOnReceive++;
    }

    /** Makes dead letters visible again, with no receives counted. It may pause the turn, before it changes anything. */
    public void restore(Turn turn, Collection<Slot> slots) {
        referencesOf(turn, dead, slots).forEach((slot, reference) -> {
            live.add(reference.firstReceivedBy(slot.firstReceivedAt()), slot.sentAt(), 0, 0);
            dead.backlog.remove(slot);
            restored++;
        });
    }

    /** Has records delivered once more, even if they are acknowledged. It may pause the turn, before it changes anything. */
    public void duplicate(Turn turn, Collection<Slot> slots) {
        referencesOf(turn, live, slots)
                .forEach((slot, reference) ->
                        live.add(reference, slot.sentAt(), slot.receiveCount(), slot.firstReceivedAt()));
    }

    private static Map<Slot, RecordReference> referencesOf(Turn turn, QueueLeases leases, Collection<Slot> slots) {
        Map<Slot, RecordReference> references = new LinkedHashMap<>();
        slots.forEach(slot -> references.put(slot, leases.referenceOf(turn, slot)));
        return references;
    }

    public Totals totals() {
        long expired = cursor.expired() + live.backlog.expired() + dead.backlog.expired() + expiredOnReceive;
        return new Totals(live.totals(cursor.unread()), dead.totals(0), deadLettered, restored, expired);
    }

    public long nextTimerAt(long retentionMillis) {
        return Math.min(cursor.nextTimerAt(), Math.min(dueAt(live, retentionMillis), dueAt(dead, retentionMillis)));
    }

    // A stream keeps a record through the last millisecond of its retention, and a backlog only until it.
    private static long dueAt(QueueLeases leases, long retentionMillis) {
        return leases.backlog.nextTimerAt(retentionMillis + 1);
    }

    /** Does one bounded step of what is due. It may pause the turn, and writes nothing. */
    public void onTimer(Turn turn, long retentionMillis) {
        if (cursor.nextTimerAt() <= turn.now()) {
            cursor.onTimer(turn);
        } else {
            QueueLeases due = dueAt(live, retentionMillis) <= turn.now() ? live : dead;
            due.backlog.onTimer(turn, retentionMillis + 1, 0);
        }
        wakePolls();
    }

    public void save(Writes writes) {
        cursor.save(writes);
        live.backlog.save(writes);
        dead.backlog.save(writes);
    }

    /** For a queue whose keys are being deleted: returns its memory, and ends the waits for it. */
    public void release() {
        for (QueueLeases leases : List.of(live, dead)) {
            leases.backlog.release();
            leases.polls.wakeAll();
        }
    }

    /** The first record of the shard that has never been received. */
    public long positionIn(Shard shard) {
        return cursor.positionIn(shard);
    }
}
