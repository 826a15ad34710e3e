package io.khlong.internal.kinesis.queue;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.Shard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The records of one receive. It reads all of them before it leases any, since a read may pause the turn. */
public final class RecordChoice {
    /** How many times it clears away entries that cannot be delivered, before it leaves the rest to a later turn. */
    private static final int MAX_ROUNDS = 32;

    private static final int SHUFFLED_RECORDS = 20;

    private record Chosen(Slot slot, StreamRecord record, RecordReference reference) {}

    private final QueueDelivery queue;
    private final QueueLeases leases;
    private final Turn turn;
    private final long horizon;
    private final int maxReceiveCount;
    private final List<Chosen> chosen = new ArrayList<>();

    /** {@code maxReceiveCount} is zero if no record becomes a dead letter. */
    public RecordChoice(QueueDelivery queue, QueueLeases leases, Turn turn, long horizon, int maxReceiveCount) {
        this.queue = queue;
        this.leases = leases;
        this.turn = turn;
        this.horizon = horizon;
        this.maxReceiveCount = leases == queue.live ? maxReceiveCount : 0;
    }

    /** Chooses the oldest returned records, and the next unread ones. */
    public void inTurn(int limit, long maxBytes) {
        ReplyRoom room = roomFor(limit, maxBytes);
        List<QueueCursor.Run> unread;
        if (queue.prefersUnread) {
            unread = peek(room);
            read(visible(room.isFull() ? 0 : room.records()), room);
        } else {
            read(visible(room.records()), room);
            unread = peek(room);
        }
        queue.prefersUnread ^= leases == queue.live;
        admit(unread);
    }

    /** Draws at random from the next few, for a fault rule. */
    public void shuffled(int limit, long maxBytes, long seed) {
        admit(peek(new ReplyRoom(
                (int) Math.max(0, SHUFFLED_RECORDS - leases.backlog.counts().ready()), maxBytes)));
        chosen.clear();
        List<Slot> slots = new ArrayList<>(visible(SHUFFLED_RECORDS));
        Collections.shuffle(slots, new Random(seed));
        read(slots, roomFor(limit, maxBytes));
    }

    /** Hides what was chosen until this time. */
    public List<LeasedRecord> lease(long until) {
        List<LeasedRecord> records = new ArrayList<>(chosen.size());
        for (Chosen each : chosen) {
            Slot slot = each.slot;
            leases.backlog.lease(slot, turn.random().nextLong() | 1, turn.now(), until);
            turn.replyHolds(each.record.data().length);
            records.add(new LeasedRecord(
                    each.record,
                    new QueueReceipt(slot.sequence(), slot.token()),
                    each.reference.firstReceivedBy(slot.firstReceivedAt()).firstReceivedAt(),
                    slot.receiveCount()));
        }
        queue.shards.traffic.readAsSource(
                records.stream().map(LeasedRecord::record).toList());
        return records;
    }

    private ReplyRoom roomFor(int limit, long maxBytes) {
        return new ReplyRoom((int) Math.min(limit, leases.room()), maxBytes);
    }

    private List<QueueCursor.Run> peek(ReplyRoom room) {
        return leases == queue.live ? queue.cursor.peek(turn, horizon, room) : List.of();
    }

    /** Each entry that it clears away is a change that is right on its own, so the turn may still pause afterwards. */
    private List<Slot> visible(int wanted) {
        for (int round = 1; ; round++) {
            List<Slot> slots = leases.backlog.chooseFairly(turn, wanted);
            List<Slot> good = new ArrayList<>(slots.size());
            for (Slot slot : slots) {
                if (slot.sentAt() < horizon) {
                    queue.expire(leases, slot);
                } else if (maxReceiveCount > 0 && slot.hasUsedUp(maxReceiveCount)) {
                    queue.deadLetter(turn, slot);
                } else {
                    good.add(slot);
                }
            }
            if (good.size() == slots.size() || round == MAX_ROUNDS) {
                return good;
            }
        }
    }

    private void read(List<Slot> slots, ReplyRoom room) {
        for (int i = 0; i < slots.size() && !room.isFull(); i++) {
            RecordReference reference = leases.referenceOf(turn, slots.get(i));
            Shard shard = requireNonNull(queue.shards.find(reference.shardIndex()), "A shard outlasts its records");
            StreamRecord record = shard.recordAt(turn, reference.position());
            if (room.take(1, record.data().length)) {
                chosen.add(new Chosen(slots.get(i), record, reference));
            }
        }
    }

    /** Moves records from beyond the cursor into the backlog, and chooses them. It never pauses. */
    private void admit(List<QueueCursor.Run> runs) {
        for (QueueCursor.Run run : runs) {
            long position = run.firstPosition();
            for (StreamRecord record : run.page().records()) {
                RecordReference reference =
                        new RecordReference(run.shard().info().index(), position++, 0);
                chosen.add(new Chosen(leases.add(reference, record.arrivedAt(), 0, 0), record, reference));
            }
            queue.cursor.pass(run);
        }
    }
}
