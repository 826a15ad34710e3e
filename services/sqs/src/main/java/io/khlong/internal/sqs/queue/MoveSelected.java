package io.khlong.internal.sqs.queue;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves one step's ready messages through the hand-off, and replies when the other queue has taken or refused them. In a
 * FIFO queue it stops at the first that cannot go, so that none overtakes it.
 *
 * @param destination a queue of the same account and region; null to return each dead letter to its source
 * @param allowedSources the sources to which the caller may send
 */
public record MoveSelected(MessageScan scan, @Nullable String destination, Set<String> allowedSources, boolean dryRun)
        implements Command<QueueMachine, SelectionCommands.Outcome> {
    private static final long EARLIER_MOVES_WAIT_MILLIS = 3_000;
    private static final long ARRIVAL_WAIT_MILLIS = 15_000;

    @Override
    public SelectionCommands.Outcome run(QueueMachine machine, Turn turn) {
        Queue queue = machine.resource();
        boolean fifo = queue.settings().fifo();
        MessageScan.Step step = scan.run(queue, turn, fifo ? queue.outgoing.room() : MessageScan.MAX_BYTES_READ);
        Set<String> unchecked = step.matches().stream()
                .map(this::destinationOf)
                .filter(name -> name != null && destination == null && !allowedSources.contains(name))
                .collect(Collectors.toSet());
        if (!unchecked.isEmpty()) {
            return new SelectionCommands.Outcome(0, 0, null, false, unchecked, step.reach());
        }
        if (turn.waitedMillis() < EARLIER_MOVES_WAIT_MILLIS
                && step.matches().stream().anyMatch(match -> match.slot().state() == Slot.State.MOVING)) {
            // As when a caller repeats a step whose reply was lost.
            throw turn.park(queue.outgoing.settlements, EARLIER_MOVES_WAIT_MILLIS, this);
        }

        List<Long> leaving = new ArrayList<>();
        long left = 0;
        String reason = null;
        for (MessageScan.Match match : step.matches()) {
            String obstacle = obstacleTo(match, fifo);
            if (obstacle != null) {
                left++;
                reason = SelectionCommands.about(match, obstacle);
                if (fifo) {
                    break;
                }
                continue;
            }
            leaving.add(match.slot().sequence());
            if (!dryRun) {
                Address to = Queues.address(
                        queue.address.account(), queue.address.region(), requireNonNull(destinationOf(match)));
                queue.outgoing.moveSelected(match.slot(), match.message(), to);
            }
        }
        SelectionCommands.Outcome hoped =
                new SelectionCommands.Outcome(leaving.size(), left, reason, fifo && left > 0, Set.of(), step.reach());
        if (dryRun || leaving.isEmpty()) {
            return hoped;
        }
        throw turn.park(queue.outgoing.settlements, ARRIVAL_WAIT_MILLIS, new Arrivals(leaving, hoped));
    }

    private @Nullable String destinationOf(MessageScan.Match match) {
        return destination == null ? match.message().deadLetterSource() : destination;
    }

    private @Nullable String obstacleTo(MessageScan.Match match, boolean fifo) {
        String advice = fifo ? "release it first" : "release it first, or select only those that are ready";
        return switch (match.slot().state()) {
            case READY -> destinationOf(match) == null ? "is no dead letter, so it needs a destination" : null;
            case IN_FLIGHT -> "is in flight: " + advice;
            case DELAYED -> "is delayed: " + advice;
            case MOVING -> SelectionCommands.IS_MOVING;
        };
    }

    /** A message that has arrived is gone from here, and one that was refused is back in its place. */
    private record Arrivals(List<Long> sequences, SelectionCommands.Outcome hoped)
            implements Command<QueueMachine, SelectionCommands.Outcome> {
        @Override
        public SelectionCommands.Outcome run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resource();
            Collection<Slot> here = queue.backlog.find(turn, sequences).values();
            if (here.isEmpty()) {
                return hoped;
            }
            boolean travelling = here.stream().anyMatch(slot -> slot.state() == Slot.State.MOVING);
            if (travelling && turn.waitedMillis() < ARRIVAL_WAIT_MILLIS) {
                throw turn.park(queue.outgoing.settlements, ARRIVAL_WAIT_MILLIS, this);
            }
            Refusal refusal = travelling ? null : queue.outgoing.lastSelectedRefusal;
            boolean othersMayGo = refusal != null
                    && refusal.cause() == Refusal.Cause.TOO_LARGE
                    && !queue.settings().fifo();
            return new SelectionCommands.Outcome(
                    hoped.changed() - here.size(),
                    hoped.left() + here.size(),
                    refusal == null
                            ? "The other queue has not answered. What has set out will arrive when it does."
                            : "The other queue refused a message. " + refusal.detail(),
                    !othersMayGo,
                    Set.of(),
                    hoped.reach());
        }
    }
}
