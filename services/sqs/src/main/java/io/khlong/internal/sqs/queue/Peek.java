package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.message.StoredMessage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows messages, oldest first, without receiving them. It reads a bounded amount, so a page can be short, or empty,
 * although there are more.
 *
 * @param from a sequence number
 * @param text which the id, group, body or an attribute must contain; empty for any message
 */
public record Peek(long from, Set<Slot.State> states, String text, int limit)
        implements Command<QueueMachine, Peek.Found> {
    /** Times are epoch milliseconds. {@code hiddenUntil} counts only while it is delayed or in flight. */
    public record Seen(
            long sequence,
            StoredMessage message,
            Slot.State state,
            long sentAt,
            long hiddenUntil,
            int receiveCount,
            long firstReceivedAt) {}

    /** {@code next} is where to go on, or null after the newest message. {@code end} is the next message's sequence number. */
    public record Found(List<Seen> messages, @Nullable Long next, long end) {}

    @Override
    public Found run(QueueMachine machine, Turn turn) {
        MessageScan scan = new MessageScan(MessageSelection.of(states, text), from, Long.MAX_VALUE, limit);
        SelectionCommands.Page page = new SelectionCommands.Read(scan).run(machine, turn);
        return new Found(page.messages(), page.reach().next(), page.reach().end());
    }
}
