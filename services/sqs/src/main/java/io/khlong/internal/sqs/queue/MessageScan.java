package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.BacklogScan;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.message.StoredMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a look through a queue, oldest first. It reads a bounded amount, so it can find little or nothing although
 * there is more.
 *
 * @param from a sequence number
 * @param end the messages from here on are left alone
 */
public record MessageScan(MessageSelection selection, long from, long end, long limit) {
    static final long MAX_BYTES_READ = 1 << 20;

    /** Each of a sparse backlog's messages can cost a read from the store, and each read starts the turn again. */
    private static final int MAX_MESSAGES_READ = 256;

    /**
     * How far a step came.
     *
     * @param next where to go on, or null at the end
     * @param end the scan's end, lowered to leave out what has yet to arrive
     * @param examined how many messages it passed, selected or not
     * @param depth how many the queue held
     */
    public record Reach(@Nullable Long next, long end, long examined, long depth) {}

    record Match(Slot slot, StoredMessage message) {
        Peek.Seen seen() {
            return new Peek.Seen(
                    slot.sequence(),
                    message,
                    slot.state(),
                    slot.sentAt(),
                    slot.hiddenUntil(),
                    slot.receiveCount(),
                    slot.firstReceivedAt());
        }
    }

    record Step(List<Match> matches, Reach reach) {}

    /** It may pause the turn. The matches fit in {@code maxBytes}, unless there is only one. */
    Step run(Queue queue, Turn turn, long maxBytes) {
        if (turn.replyAllowance() <= 0) {
            throw turn.giveWay();
        }
        BacklogScan.Stretch stretch = queue.backlog.survey().from(turn, from);
        long last = Math.min(end, queue.backlog.nextSequence());
        List<Match> matches = new ArrayList<>();
        long next = stretch.next();
        long examined = 0;
        long bytesRead = 0;
        long bytesMatched = 0;
        int read = 0;
        for (Slot slot : stretch.slots()) {
            boolean wanted = selection.mayInclude(slot);
            boolean full = matches.size() >= limit
                    || bytesRead >= MAX_BYTES_READ
                    || read == MAX_MESSAGES_READ
                    || (!matches.isEmpty() && bytesMatched + slot.size() > maxBytes);
            if (slot.sequence() >= last || (wanted && full)) {
                next = slot.sequence();
                break;
            }
            examined++;
            if (wanted) {
                read++;
                bytesRead += slot.size();
                StoredMessage message = queue.messageOf(turn, slot);
                if (selection.includes(message)) {
                    matches.add(new Match(slot, message));
                    bytesMatched += slot.size();
                }
            }
        }
        turn.replyHolds(bytesMatched);
        Backlog.Counts counts = queue.backlog.counts();
        return new Step(
                matches,
                new Reach(
                        next >= last ? null : next,
                        last,
                        examined,
                        counts.ready() + counts.inFlight() + counts.delayed()));
    }
}
