package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.settings.RedrivePolicy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A queue's depth and traffic.
 *
 * @param oldestAgeMillis zero if the queue is empty
 * @param lastRefusal why another queue last refused a message from this one
 */
public record QueueStatus(
        Backlog.Counts counts,
        long oldestAgeMillis,
        QueueTraffic.Totals traffic,
        @Nullable RedrivePolicy redrivePolicy,
        @Nullable String lastRefusal,
        long bytes,
        long waitingPolls,
        long recentClients) {
    /** Replies with nothing if the queue does not exist. */
    public record Get() implements Command<QueueMachine, Optional<QueueStatus>> {
        @Override
        public Optional<QueueStatus> run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resourceIfAny();
            if (queue == null) {
                return Optional.empty();
            }
            return Optional.of(new QueueStatus(
                    queue.backlog.counts(),
                    Math.max(0, turn.now() - queue.backlog.survey().oldestSentAt(turn)),
                    queue.traffic.totals(queue.backlog),
                    queue.settings().redrivePolicy(),
                    queue.traffic.lastRefusal,
                    machine.storedBytes(),
                    QueueConsumers.waitingOn(queue),
                    QueueConsumers.recentOf(queue, turn.now())));
        }
    }
}
