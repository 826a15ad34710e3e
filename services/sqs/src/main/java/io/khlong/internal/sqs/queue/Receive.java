package io.khlong.internal.sqs.queue;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.RecentReaders;
import io.khlong.internal.sqs.message.Receipt;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.message.StoredMessage;
import io.khlong.internal.sqs.settings.QueueSettings;
import io.khlong.internal.wire.client.ClientIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * ReceiveMessage. A null setting means the queue's own.
 *
 * @param maxBytes limits the reply, though never to less than one message
 * @param resumed whether this is the same call again, after a wait
 * @param shuffleSeed unless it is zero, the messages are drawn at random from the next few, for a fault rule
 * @param client null if nobody is to be shown as the receiver
 */
public record Receive(
        int maxMessages,
        @Nullable Integer visibilitySeconds,
        @Nullable Integer waitSeconds,
        @Nullable String attemptId,
        long maxBytes,
        boolean resumed,
        long shuffleSeed,
        @Nullable ClientIdentity client)
        implements Command<QueueMachine, List<Received>> {
    static final int MAX_IN_FLIGHT = 120_000;

    /** How long even a short poll waits for its dead letters to arrive, so that a caller then finds them there. */
    private static final long DEAD_LETTER_WAIT_MILLIS = 1_000;

    private static final long ROOM_WAIT_MILLIS = 20_000;
    private static final int SHUFFLED_MESSAGES = 20;

    public Receive(
            int maxMessages,
            @Nullable Integer visibilitySeconds,
            @Nullable Integer waitSeconds,
            @Nullable String attemptId,
            long maxBytes,
            boolean resumed) {
        this(maxMessages, visibilitySeconds, waitSeconds, attemptId, maxBytes, resumed, 0, null);
    }

    /**
     * A receive that waited for the next commit. Waiting polls are woken one at a time, so it wakes the next when it
     * is done.
     */
    private record Postponed(Receive receive) implements Command<QueueMachine, List<Received>> {
        @Override
        public List<Received> run(QueueMachine machine, Turn turn) {
            List<Received> received = receive.run(machine, turn);
            machine.resource().wakePolls();
            return received;
        }
    }

    @Override
    public List<Received> run(QueueMachine machine, Turn turn) {
        Queue queue = machine.resource();
        RecentReaders.Entry receiver = client == null ? null : queue.receivers.seen(client, turn.now());
        QueueSettings settings = queue.settings();
        long waitMillis = requireNonNullElse(waitSeconds, settings.waitSeconds()) * 1000L;
        long hiddenUntil = turn.now() + requireNonNullElse(visibilitySeconds, settings.visibilitySeconds()) * 1000L;
        ReceiveAttempt attempt = settings.fifo() && attemptId != null ? new ReceiveAttempt(queue, attemptId) : null;

        List<Slot> repeated = attempt == null ? List.of() : attempt.unchangedMessages(turn);
        List<Slot> slots = repeated.isEmpty() ? choose(queue, turn, waitMillis) : repeated;
        if (!slots.isEmpty() && turn.replyAllowance() <= 0 && turn.waitedMillis() < waitMillis + ROOM_WAIT_MILLIS) {
            // This commit's replies hold all the memory that they may, so this one joins the next.
            throw turn.park(queue.polls, turn.waitedMillis() + 1, new Postponed(this));
        }
        List<StoredMessage> messages = new ArrayList<>(slots.size());
        slots.forEach(slot -> messages.add(queue.messageOf(turn, slot)));
        if (!resumed) {
            queue.throttle(FifoQuota.Action.RECEIVE, turn);
        }

        if (!repeated.isEmpty()) {
            slots.forEach(slot -> queue.backlog.renew(slot, hiddenUntil));
            return reply(queue, turn, slots, messages, receiver);
        }
        long deadLetterWait = Math.max(waitMillis, DEAD_LETTER_WAIT_MILLIS);
        if (queue.outgoing.deadLetterTheUsedUp(turn, slots, messages) && turn.waitedMillis() < deadLetterWait) {
            // A send does not wake a poll that waits for dead letters, so that wait is kept short in case their queue
            // is unreachable.
            long until = Math.min(deadLetterWait, turn.waitedMillis() + DEAD_LETTER_WAIT_MILLIS);
            throw turn.park(queue.outgoing.settlements, until, again());
        }
        if (slots.isEmpty() && turn.waitedMillis() < waitMillis) {
            throw turn.park(queue.polls, waitMillis, again());
        }
        for (Slot slot : slots) {
            queue.backlog.lease(slot, turn.random().nextLong() | 1, turn.now(), hiddenUntil);
        }
        if (attempt != null && !slots.isEmpty()) {
            attempt.remember(turn, slots);
        }
        return reply(queue, turn, slots, messages, receiver);
    }

    private List<Slot> choose(Queue queue, Turn turn, long waitMillis) {
        long room = MAX_IN_FLIGHT - queue.backlog.counts().inFlight();
        if (room <= 0 && waitMillis == 0 && !queue.settings().fifo()) {
            throw SqsError.OVER_LIMIT.because(
                    "The maximum number of in flight messages (" + MAX_IN_FLIGHT + ") has been reached.");
        }
        long wanted = Math.min(maxMessages, room);
        List<Slot> next = shuffleSeed == 0 ? queue.backlog.chooseFairly(turn, wanted) : shuffled(queue, turn, wanted);
        return new ArrayList<>(Slot.fitting(next, Math.min(maxBytes, turn.replyAllowance())));
    }

    private List<Slot> shuffled(Queue queue, Turn turn, long wanted) {
        List<Slot> slots = new ArrayList<>(queue.backlog.chooseFairly(turn, SHUFFLED_MESSAGES));
        Collections.shuffle(slots, new Random(shuffleSeed));
        return slots.stream().limit(Math.max(0, wanted)).toList();
    }

    static List<Received> reply(
            Queue queue,
            Turn turn,
            List<Slot> slots,
            List<StoredMessage> messages,
            RecentReaders.@Nullable Entry receiver) {
        queue.traffic.received(slots.size(), turn.now());
        if (receiver != null) {
            receiver.calls++;
            receiver.items += slots.size();
        }
        List<Received> received = new ArrayList<>(slots.size());
        for (int i = 0; i < slots.size(); i++) {
            turn.replyHolds(slots.get(i).size());
            Slot slot = slots.get(i);
            Receipt receipt = new Receipt(queue.definition.id(), slot.sequence(), slot.firstToken(), slot.token());
            received.add(
                    new Received(messages.get(i), receipt, slot.sentAt(), slot.receiveCount(), slot.firstReceivedAt()));
        }
        return received;
    }

    private Receive again() {
        return new Receive(maxMessages, visibilitySeconds, waitSeconds, attemptId, maxBytes, true, shuffleSeed, client);
    }
}
