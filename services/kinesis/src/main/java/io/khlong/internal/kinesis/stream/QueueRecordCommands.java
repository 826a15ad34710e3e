package io.khlong.internal.kinesis.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.queue.LeasedRecord;
import io.khlong.internal.kinesis.queue.QueueLeases;
import io.khlong.internal.kinesis.queue.QueueReceipt;
import io.khlong.internal.kinesis.queue.RecordChoice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The commands about a queue's records and its dead letters. As on AWS, a receipt that is not of a record's newest
 * lease succeeds and does nothing.
 */
public final class QueueRecordCommands {
    private static final int MAX_LEASE_SECONDS = 43_200;

    /** How long past its own wait a receive waits for a commit whose replies have room. */
    private static final long ROOM_WAIT_MILLIS = 20_000;

    private QueueRecordCommands() {}

    /**
     * ReceiveQueueRecords and ReceiveDeadLetterQueueRecords.
     *
     * @param visibilitySeconds null for the queue's own
     * @param maxBytes limits the reply, though never to less than one record
     * @param shuffleSeed unless it is zero, the records are drawn at random from the next few, for a fault rule
     */
    public record Receive(
            String queueId,
            boolean deadLetters,
            int limit,
            long waitMillis,
            @Nullable Integer visibilitySeconds,
            long maxBytes,
            long shuffleSeed)
            implements Command<StreamMachine, List<LeasedRecord>> {
        @Override
        public List<LeasedRecord> run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.ownerOf(queueId);
            StreamQueue queue = stream.queues.serving(queueId);
            QueueLeases leases = queue.delivery.leases(deadLetters);
            long waited = turn.waitedMillis();
            if (turn.replyAllowance() <= 0
                    && queue.delivery.canServe(leases)
                    && waited < waitMillis + ROOM_WAIT_MILLIS) {
                throw turn.park(leases.polls, waited + 1, this);
            }
            List<LeasedRecord> records = lease(stream, queue, leases, turn);
            boolean more = queue.delivery.canServe(leases);
            if (records.isEmpty() && waited < waitMillis) {
                // There can be more if this turn did all that it may to clear away what cannot be delivered.
                stream.queues.schedule(queue);
                throw turn.park(leases.polls, more ? waited + 1 : waitMillis, this);
            }
            leases.answered(records.size());
            stream.queues.served(queue);
            return records;
        }

        private List<LeasedRecord> lease(DataStream stream, StreamQueue queue, QueueLeases leases, Turn turn) {
            StreamQueueDefinition.Settings settings = queue.definition.settings();
            RecordChoice choice = new RecordChoice(
                    queue.delivery, leases, turn, stream.horizon(turn.now()), settings.maxReceiveCount());
            long room = Math.min(maxBytes, turn.replyAllowance());
            if (shuffleSeed == 0) {
                choice.inTurn(limit, room);
            } else {
                choice.shuffled(limit, room, shuffleSeed);
            }
            return choice.lease(
                    turn.now() + requireNonNullElse(visibilitySeconds, settings.visibilitySeconds()) * 1000L);
        }
    }

    public enum Action {
        ACKNOWLEDGE,
        CHANGE_VISIBILITY,
        RESTORE,
        /** For a fault rule. */
        DUPLICATE
    }

    /** The seconds are only for a change of visibility. */
    public record Entry(QueueReceipt receipt, int seconds) {}

    /** Does one thing to each entry. It replies with why an entry failed, by its position. */
    public record Batch(String queueId, boolean deadLetters, Action action, List<Entry> entries)
            implements Command<StreamMachine, Map<Integer, String>> {
        @Override
        public Map<Integer, String> run(StreamMachine machine, Turn turn) {
            StreamQueues queues = machine.ownerOf(queueId).queues;
            StreamQueue queue = queues.serving(queueId);
            QueueLeases leases = queue.delivery.leases(deadLetters);
            Map<QueueReceipt, Slot> held =
                    leases.heldBy(turn, entries.stream().map(Entry::receipt).toList());
            Map<Integer, String> failures = Map.of();
            switch (action) {
                case ACKNOWLEDGE -> held.values().forEach(leases::acknowledge);
                case CHANGE_VISIBILITY -> failures = changeVisibility(leases, held, turn.now());
                case RESTORE -> queue.delivery.restore(turn, held.values());
                case DUPLICATE -> queue.delivery.duplicate(turn, held.values());
            }
            queues.served(queue);
            return failures;
        }

        private Map<Integer, String> changeVisibility(QueueLeases leases, Map<QueueReceipt, Slot> held, long now) {
            Map<Integer, String> failures = new HashMap<>();
            for (int i = 0; i < entries.size(); i++) {
                int seconds = entries.get(i).seconds;
                Slot slot = held.get(entries.get(i).receipt);
                if (slot != null && seconds > 0 && (now - slot.leasedAt()) / 1000 + seconds > MAX_LEASE_SECONDS) {
                    failures.put(
                            i,
                            "VisibilityTimeoutSeconds would keep the record in flight for more than "
                                    + MAX_LEASE_SECONDS + " seconds from its receive.");
                } else if (slot != null) {
                    leases.changeVisibility(slot, now, now + seconds * 1000L);
                }
            }
            return failures;
        }
    }
}
