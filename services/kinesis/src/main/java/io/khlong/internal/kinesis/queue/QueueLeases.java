package io.khlong.internal.kinesis.queue;

import io.khlong.internal.backlog.Arrival;
import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** References to the records that a queue has begun to deliver, or to its dead letters, and the calls that wait for them. */
public final class QueueLeases {
    private static final int MAX_IN_FLIGHT = 120_000;

    /** The last three count from when the stream was loaded. */
    public record Totals(long visible, long inFlight, long received, long emptyReceives, long acknowledged) {}

    public final WaitList polls = new WaitList();

    final Backlog backlog;
    private long received;
    private long emptyReceives;
    private long acknowledged;

    QueueLeases(Backlog backlog) {
        this.backlog = backlog;
    }

    /** How many more may be in flight. */
    long room() {
        return MAX_IN_FLIGHT - backlog.counts().inFlight();
    }

    /** Adds a visible entry, which expires when its record does. */
    Slot add(RecordReference reference, long arrivedAt, int receiveCount, long firstReceivedAt) {
        return backlog.add(
                reference.encode(), new Arrival(null, arrivedAt, 0, receiveCount, firstReceivedAt), arrivedAt);
    }

    /** It may pause the turn. */
    RecordReference referenceOf(Turn turn, Slot slot) {
        return RecordReference.decode(backlog.entryOf(turn, slot).toBytes());
    }

    /** The entries whose newest lease these receipts are for. It may pause the turn. */
    public Map<QueueReceipt, Slot> heldBy(Turn turn, List<QueueReceipt> receipts) {
        List<Long> sequences = new ArrayList<>(receipts.size());
        receipts.forEach(receipt -> sequences.add(receipt.sequence()));
        Map<Long, Slot> slots = backlog.find(turn, sequences);
        Map<QueueReceipt, Slot> held = new LinkedHashMap<>();
        for (QueueReceipt receipt : receipts) {
            Slot slot = slots.get(receipt.sequence());
            if (slot != null && slot.isHeldBy(receipt.token())) {
                held.put(receipt, slot);
            }
        }
        return held;
    }

    public void acknowledge(Slot slot) {
        backlog.remove(slot);
        acknowledged++;
    }

    public void changeVisibility(Slot slot, long now, long until) {
        backlog.changeVisibility(slot, now, until);
    }

    /** Counts the answer to a receive. */
    public void answered(int records) {
        received += records;
        emptyReceives += records == 0 ? 1 : 0;
    }

    Totals totals(long alsoVisible) {
        Backlog.Counts counts = backlog.counts();
        return new Totals(counts.ready() + alsoVisible, counts.inFlight(), received, emptyReceives, acknowledged);
    }
}
