package io.khlong.internal.engine.handoff;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A machine that hands entries to other machines. */
public interface Sender extends Machine {
    /**
     * What became of an entry: the sender has nothing more to do, unless there is a refusal.
     *
     * @param duplicate what the receiver said, if it dropped the entry as a repeat of one that it already had
     */
    record Settlement(
            byte[] note,
            byte[] payload,
            @Nullable Refusal refusal,
            @Nullable String duplicate) {
        static Settlement of(byte[] note, byte[] payload, @Nullable Refusal answer) {
            return answer != null && answer.cause() == Refusal.Cause.DUPLICATE
                    ? new Settlement(note, payload, null, answer.detail())
                    : new Settlement(note, payload, answer, null);
        }
    }

    /** Null while the resource does not exist. */
    @Nullable
    Outbox outbox();

    /**
     * Learns the fate of entries, in order and exactly once, in the turn that takes them out of the outbox. It may
     * read before it changes anything.
     */
    void settled(Turn turn, Address receiver, List<Settlement> settlements);
}
