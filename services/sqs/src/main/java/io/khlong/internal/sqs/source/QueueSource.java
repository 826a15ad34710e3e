package io.khlong.internal.sqs.source;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.sqs.message.BatchLimits;
import io.khlong.internal.sqs.message.Receipt;
import io.khlong.internal.sqs.message.SourceReply;
import io.khlong.internal.sqs.queue.SourceCommands;
import java.util.List;
import java.util.Optional;

/**
 * How another service consumes a queue. It is a consumer like any client: what it does not delete comes back after the
 * visibility timeout, counts towards the dead-letter queue, and holds up its FIFO group. The commands go to
 * {@link QueueTarget#address}. The queue's policy applies to the consumer, which acts as its account.
 */
public final class QueueSource {
    private QueueSource() {}

    /** For {@link Turn#watch}: waits until a message is ready, or a whole batch. It takes nothing, so it holds no memory. */
    public static Command<?, Optional<SourceReply>> await(Address consumer, BatchLimits limits, boolean untilFull) {
        return new SourceCommands.Await(consumer, limits, untilFull);
    }

    /** Receives a batch without waiting. If that needs more room, it takes nothing and says how much. */
    public static Command<?, SourceReply> take(Address consumer, BatchLimits limits, long roomBytes) {
        return new SourceCommands.Take(consumer, limits, roomBytes);
    }

    public static Command<?, Done> delete(List<Receipt> receipts) {
        return new SourceCommands.Acknowledge(receipts);
    }

    /** Keeps taken messages hidden for this long from now. */
    public static Command<?, Done> renew(List<Receipt> receipts, int seconds) {
        return new SourceCommands.Renew(receipts, seconds);
    }

    public static Command<?, SourceReply> depth(Address consumer) {
        return new SourceCommands.Measure(consumer);
    }
}
