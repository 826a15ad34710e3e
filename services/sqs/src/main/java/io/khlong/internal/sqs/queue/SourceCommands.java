package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.message.BatchLimits;
import io.khlong.internal.sqs.message.EntryResult;
import io.khlong.internal.sqs.message.Receipt;
import io.khlong.internal.sqs.message.SourceReply;
import io.khlong.internal.sqs.message.StoredMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The commands behind {@code QueueSource}. None is ever rejected, and no quota applies. */
public final class SourceCommands {
    /** A wait is renewed this often, so that one whose sender has gone does not stay for ever. */
    private static final long WAIT_MILLIS = 300_000;

    /** How many messages stand for the size of all that are ready. */
    private static final int SAMPLE = 16;

    private SourceCommands() {}

    public record Await(Address consumer, BatchLimits limits, boolean untilFull)
            implements Command<QueueMachine, Optional<SourceReply>> {
        @Override
        public Optional<SourceReply> run(QueueMachine machine, Turn turn) {
            SourceReply refusal = refusal(machine, consumer, turn);
            if (refusal != null) {
                return Optional.of(refusal);
            }
            Queue queue = machine.resource();
            queue.receivers.seen(consumer, turn.now());
            List<Slot> next = choose(queue, turn, Math.min(SAMPLE, limits.maxMessages()));
            if (!next.isEmpty()) {
                long ready = queue.backlog.counts().ready();
                long usualBytes =
                        next.stream().mapToLong(Slot::size).sum() / next.size() + limits.jsonBytesPerMessage();
                boolean full = ready >= limits.maxMessages() || ready * usualBytes >= limits.maxJsonBytes();
                if (full || !untilFull) {
                    return Optional.of(
                            new SourceReply.Ready(ready, full, next.get(0).sentAt()));
                }
            }
            if (turn.waitedMillis() < WAIT_MILLIS) {
                throw turn.park(queue.watches, WAIT_MILLIS, this);
            }
            return Optional.empty();
        }
    }

    public record Take(Address consumer, BatchLimits limits, long roomBytes)
            implements Command<QueueMachine, SourceReply> {
        @Override
        public SourceReply run(QueueMachine machine, Turn turn) {
            SourceReply refusal = refusal(machine, consumer, turn);
            if (refusal != null) {
                return refusal;
            }
            if (turn.replyAllowance() <= 0) {
                throw turn.giveWay();
            }
            Queue queue = machine.resource();
            List<Slot> next = Slot.fitting(choose(queue, turn, limits.maxMessages()), limits.maxJsonBytes());
            long usualBytes = next.stream()
                    .mapToLong(slot -> slot.size() + limits.jsonBytesPerMessage())
                    .sum();
            if (Math.min(usualBytes, limits.maxJsonBytes()) > roomBytes) {
                return new SourceReply.NeedsRoom(usualBytes);
            }
            List<StoredMessage> messages = new ArrayList<>(next.size());
            long bytes = 0;
            for (Slot slot : next) {
                StoredMessage message = queue.messageOf(turn, slot);
                long withIt = bytes + limits.jsonBytesOf(message.content());
                if (!messages.isEmpty() && withIt > limits.maxJsonBytes()) {
                    break;
                }
                messages.add(message);
                bytes = withIt;
            }
            if (bytes > roomBytes) {
                return new SourceReply.NeedsRoom(bytes);
            }
            return lease(queue, turn, new ArrayList<>(next.subList(0, messages.size())), messages, bytes);
        }

        private SourceReply lease(Queue queue, Turn turn, List<Slot> slots, List<StoredMessage> messages, long bytes) {
            // A lease of no time could not be renewed.
            int seconds = Math.max(1, queue.settings().visibilitySeconds());
            queue.outgoing.deadLetterTheUsedUp(turn, slots, messages);
            for (Slot slot : slots) {
                queue.backlog.lease(slot, turn.random().nextLong() | 1, turn.now(), turn.now() + seconds * 1000L);
            }
            return new SourceReply.Taken(
                    Receive.reply(queue, turn, slots, messages, queue.receivers.seen(consumer, turn.now())),
                    bytes,
                    queue.backlog.counts().ready(),
                    seconds);
        }
    }

    public record Acknowledge(List<Receipt> receipts) implements Command<QueueMachine, Done> {
        @Override
        public Done run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resourceIfAny();
            if (queue != null) {
                forEachValid(queue, turn, receipts, ReceiptLookup::delete);
                queue.wakePolls();
            }
            return Done.DONE;
        }
    }

    /** A message whose lease has ended is left alone. */
    public record Renew(List<Receipt> receipts, int seconds) implements Command<QueueMachine, Done> {
        @Override
        public Done run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resourceIfAny();
            if (queue != null) {
                forEachValid(queue, turn, receipts, (lookup, receipt) -> {
                    Slot slot = lookup.heldBy(receipt);
                    if (slot != null && slot.isHeldBy(receipt.token()) && slot.state() == Slot.State.IN_FLIGHT) {
                        queue.backlog.changeVisibility(slot, turn.now(), turn.now() + seconds * 1000L);
                    }
                });
            }
            return Done.DONE;
        }
    }

    /** A receipt that has expired changes nothing, and its message is delivered again. */
    private static void forEachValid(
            Queue queue, Turn turn, List<Receipt> receipts, BiConsumer<ReceiptLookup, Receipt> action) {
        ReceiptLookup lookup = new ReceiptLookup(queue, turn, receipts);
        for (Receipt receipt : receipts) {
            var unused = EntryResult.of(() -> {
                action.accept(lookup, receipt);
                return Done.DONE;
            });
        }
    }

    public record Measure(Address consumer) implements Command<QueueMachine, SourceReply> {
        @Override
        public SourceReply run(QueueMachine machine, Turn turn) {
            SourceReply refusal = refusal(machine, consumer, turn);
            if (refusal != null) {
                return refusal;
            }
            QueueStatus status = new QueueStatus.Get().run(machine, turn).orElseThrow();
            long messages = status.counts().ready() + status.counts().inFlight();
            return new SourceReply.Depth(messages, messages == 0 ? 0 : status.oldestAgeMillis());
        }
    }

    private static List<Slot> choose(Queue queue, Turn turn, int maxMessages) {
        return queue.backlog.chooseFairly(
                turn,
                Math.min(
                        maxMessages,
                        Receive.MAX_IN_FLIGHT - queue.backlog.counts().inFlight()));
    }

    private static @Nullable SourceReply refusal(QueueMachine machine, Address consumer, Turn turn) {
        Queue queue = machine.resourceIfAny();
        String reason = queue == null
                ? "The queue " + Queues.arn(machine.address) + " does not exist."
                : machine.access.refusalToConsume(consumer, queue, turn.now());
        return reason == null ? null : new SourceReply.Refused(reason);
    }
}
