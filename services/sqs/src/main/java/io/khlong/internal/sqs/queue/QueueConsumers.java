package io.khlong.internal.sqs.queue;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.RecentReaders;
import io.khlong.internal.wire.client.ClientIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who receives from a queue.
 *
 * @param waitingPolls the long polls and triggers that wait for a message
 * @param clients the latest first
 */
public record QueueConsumers(long now, int waitingPolls, List<Receiver> clients) {
    /** Longer than any wait, a trigger's included, so that one who is only waiting still counts. */
    private static final long RECENT_MILLIS = 310_000;

    /** A program, by its key, address and user agent, or else a trigger, by its UUID. */
    public record Receiver(
            @Nullable String keyId,
            @Nullable String address,
            @Nullable String userAgent,
            @Nullable String trigger,
            long firstSeenAt,
            long lastSeenAt,
            long receives,
            long messages) {
        private static Receiver of(RecentReaders.Entry entry) {
            ClientIdentity client = entry.who instanceof ClientIdentity program ? program : null;
            return new Receiver(
                    client == null ? null : client.keyId(),
                    client == null ? null : client.address(),
                    client == null ? null : client.userAgent(),
                    entry.who instanceof Address trigger ? trigger.name() : null,
                    entry.firstSeenAt,
                    entry.lastSeenAt(),
                    entry.calls,
                    entry.items);
        }
    }

    public record Get() implements Command<QueueMachine, QueueConsumers> {
        @Override
        public QueueConsumers run(QueueMachine machine, Turn turn) {
            Queue queue = machine.resource();
            return new QueueConsumers(
                    turn.now(),
                    waitingOn(queue),
                    queue.receivers.all().stream().map(Receiver::of).toList());
        }
    }

    static int waitingOn(Queue queue) {
        return queue.polls.size() + queue.watches.size();
    }

    static long recentOf(Queue queue, long now) {
        return queue.receivers.all().stream()
                .filter(entry -> now - entry.lastSeenAt() <= RECENT_MILLIS)
                .count();
    }
}
