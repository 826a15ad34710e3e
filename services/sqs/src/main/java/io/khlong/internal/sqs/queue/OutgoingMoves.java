package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.sqs.message.Handover;
import io.khlong.internal.sqs.message.StoredMessage;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Messages on their way to another queue. Each stays here, hidden, until that queue has committed it, so a refused
 * move leaves one unchanged copy in its old place.
 */
final class OutgoingMoves {
    private static final int VERSION = 2;

    /** Well within one delivery of the outbox. */
    private static final long BYTES_TOGETHER = Outbox.BYTES_PER_DELIVERY / 2;

    private record Note(long sequence, boolean byMoveTask, boolean selected) {
        /** Only a selected message needs the second version, so that a node of the release before can settle the rest. */
        byte[] encode() {
            Encoder out = new Encoder(selected ? VERSION : 1).number(sequence).flag(byMoveTask);
            return (selected ? out.flag(true) : out).toBytes();
        }

        static Note decode(byte[] stored) {
            Decoder in = new Decoder(stored, VERSION);
            return new Note(in.number(), in.flag(), in.version() >= 2 && in.flag());
        }
    }

    final Outbox outbox;

    /** Receives that wait for their dead letters to arrive, and operators who wait for the messages that they move. */
    final WaitList settlements = new WaitList();

    /** Why the other queue last refused a message that an operator had selected. */
    @Nullable
    Refusal lastSelectedRefusal;

    private final Queue queue;

    /** Since the queue was loaded. */
    private int unsettled;

    /** How many of those the longest waiting receive is waiting for. They may take several deliveries. */
    private int awaited;

    OutgoingMoves(Queue queue, Outbox outbox) {
        this.queue = queue;
        this.outbox = outbox;
    }

    /**
     * How many bytes of messages may leave in this turn. A FIFO group's messages must travel in one delivery, or the
     * other queue could refuse the first and take the next. While earlier entries are waiting, a delivery could end
     * anywhere, so there is no room. The first message of a group may always leave.
     */
    long room() {
        return queue.settings().fifo() && !outbox.isEmpty() ? 0 : BYTES_TOGETHER;
    }

    /**
     * Sends off those of the chosen messages that have been received too often, and returns whether there were any. The
     * two lists are left with the messages that can still be delivered.
     */
    boolean deadLetterTheUsedUp(Turn turn, List<Slot> slots, List<StoredMessage> messages) {
        RedrivePolicy policy = queue.settings().redrivePolicy();
        if (policy == null) {
            return false;
        }
        boolean fifo = queue.settings().fifo();
        boolean anyLeft = false;
        long room = room();
        Set<Long> groupsStaying = new HashSet<>();
        Set<Long> groupsWaiting = new HashSet<>();
        Iterator<StoredMessage> eachMessage = messages.iterator();
        for (Iterator<Slot> eachSlot = slots.iterator(); eachSlot.hasNext(); ) {
            Slot slot = eachSlot.next();
            StoredMessage message = eachMessage.next();
            boolean usedUp = slot.hasUsedUp(policy.maxReceiveCount());
            boolean fits = slot.size() <= room || !groupsWaiting.contains(slot.group());
            // A FIFO message must not overtake one that stays, as one does whose move was refused.
            if (usedUp && fits && !groupsStaying.contains(slot.group())) {
                anyLeft = true;
                room -= slot.size();
                // It stays in memory until the commit, as it would in a reply.
                turn.replyHolds(slot.size());
                Handover dead = new Handover.DeadLettered(
                        message.id(), message.content(), slot.sentAt(), slot.receiveCount(), slot.firstReceivedAt());
                depart(slot, Queues.address(policy.target()), dead, new Note(slot.sequence(), false, false));
            } else if (fifo) {
                groupsStaying.add(slot.group());
            }
            if (usedUp && fifo) {
                // The rest of its group waits, because the move may yet be refused.
                groupsWaiting.add(slot.group());
            }
            if (usedUp || groupsWaiting.contains(slot.group())) {
                eachSlot.remove();
                eachMessage.remove();
            }
        }
        awaited = anyLeft && awaited == 0 ? unsettled : awaited;
        return anyLeft;
    }

    void redrive(Slot slot, StoredMessage message, Address destination) {
        depart(slot, destination, new Handover.Redriven(message.content()), new Note(slot.sequence(), true, false));
    }

    void moveSelected(Slot slot, StoredMessage message, Address destination) {
        depart(slot, destination, new Handover.Redriven(message.content()), new Note(slot.sequence(), false, true));
    }

    private void depart(Slot slot, Address destination, Handover handover, Note note) {
        queue.backlog.beginMove(slot);
        unsettled++;
        outbox.add(destination, note.encode(), handover.encode());
    }

    void settled(Turn turn, List<Sender.Settlement> settled) {
        List<Note> notes =
                settled.stream().map(each -> Note.decode(each.note())).toList();
        Map<Long, Slot> slots =
                queue.backlog.find(turn, notes.stream().map(Note::sequence).toList());
        for (int i = 0; i < notes.size(); i++) {
            Refusal refusal = settled.get(i).refusal();
            // It is missing if it has been purged, or has expired, meanwhile.
            Slot slot = slots.get(notes.get(i).sequence());
            if (slot != null && refusal == null) {
                queue.backlog.remove(slot);
            } else if (slot != null) {
                queue.backlog.moveRefused(slot);
            }
            queue.traffic.moved(notes.get(i).byMoveTask() || notes.get(i).selected(), refusal);
            if (notes.get(i).selected() && refusal != null) {
                lastSelectedRefusal = refusal;
            }
            if (notes.get(i).byMoveTask()) {
                queue.moveTasks.settled(refusal);
            }
        }
        unsettled = Math.max(0, unsettled - notes.size());
        awaited = Math.max(0, awaited - notes.size());
        if (awaited == 0) {
            settlements.wakeAll();
        }
        queue.wakePolls();
    }
}
