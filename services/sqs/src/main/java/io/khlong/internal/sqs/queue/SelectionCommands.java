package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an operator does to selected messages, one {@link MessageScan} at a time. The others are never hidden. */
public final class SelectionCommands {
    static final String IS_MOVING = "is on its way to another queue";

    private SelectionCommands() {}

    public record Page(List<Peek.Seen> messages, MessageScan.Reach reach) {}

    /**
     * What became of one step's messages.
     *
     * @param left how many were selected and are where they were
     * @param reason why one of those was left
     * @param stopped whether it would be wrong, or useless, to go on
     * @param unchecked the sources that a move must be allowed first. If there are any, nothing has been done
     */
    public record Outcome(
            long changed,
            long left,
            @Nullable String reason,
            boolean stopped,
            Set<String> unchecked,
            MessageScan.Reach reach) {}

    /** Changes nothing. */
    public record Read(MessageScan scan) implements Command<QueueMachine, Page> {
        @Override
        public Page run(QueueMachine machine, Turn turn) {
            MessageScan.Step step = scan.run(machine.resource(), turn, MessageScan.MAX_BYTES_READ);
            return new Page(step.matches().stream().map(MessageScan.Match::seen).toList(), step.reach());
        }
    }

    /** Deletes messages, even those in flight. No consumer has dealt with them, so they count as purged. */
    public record Remove(MessageScan scan, boolean dryRun) implements Command<QueueMachine, Outcome> {
        @Override
        public Outcome run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resource();
            return change(queue, turn, scan, dryRun, slot -> {
                queue.backlog.remove(slot);
                queue.traffic.purged++;
            });
        }
    }

    /** Makes hidden messages ready, as the end of their visibility timeout or delay would. */
    public record Release(MessageScan scan, boolean dryRun) implements Command<QueueMachine, Outcome> {
        @Override
        public Outcome run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resource();
            return change(
                    queue, turn, scan, dryRun, slot -> queue.backlog.changeVisibility(slot, turn.now(), turn.now()));
        }
    }

    private static Outcome change(Queue queue, Turn turn, MessageScan scan, boolean dryRun, Consumer<Slot> action) {
        MessageScan.Step step = scan.run(queue, turn, MessageScan.MAX_BYTES_READ);
        long left = 0;
        String reason = null;
        for (MessageScan.Match match : step.matches()) {
            if (match.slot().state() == Slot.State.MOVING) {
                left++;
                reason = about(match, IS_MOVING);
            } else if (!dryRun) {
                action.accept(match.slot());
            }
        }
        queue.wakePolls();
        return new Outcome(step.matches().size() - left, left, reason, false, Set.of(), step.reach());
    }

    static String about(MessageScan.Match match, String predicate) {
        return "Message " + match.message().id() + " " + predicate + ".";
    }
}
