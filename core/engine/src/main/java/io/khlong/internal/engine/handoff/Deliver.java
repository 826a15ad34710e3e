package io.khlong.internal.engine.handoff;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Consecutive entries of one link, from number {@code first}. It is safe to repeat.
 *
 * @param settledBelow the sender has durably settled every entry below this, so their refusals can be forgotten
 */
record Deliver(long senderId, Origin sender, long settledBelow, long first, List<byte[]> payloads)
        implements Command<Receiver, Map<Long, Refusal>> {
    @Override
    public Map<Long, Refusal> run(Receiver receiver, Turn turn) {
        Inbox inbox = receiver.inbox();
        if (inbox != null) {
            return inbox.take(turn, receiver, this);
        }
        Map<Long, Refusal> refusals = new HashMap<>();
        for (int i = 0; i < payloads.size(); i++) {
            refusals.put(first + i, Refusal.GONE);
        }
        return refusals;
    }
}
