package io.khlong.internal.sns.delivery;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import java.util.UUID;

/**
 * A delivery that did not work.
 *
 * @param reason one of a small set, fit to count by: {@code GONE}, {@code HTTP_503}, {@code UNREACHABLE} and the like
 * @param detail fit to show to a user
 */
public record DeliveryFailure(long at, UUID messageId, UUID subscriptionId, String reason, String detail, Fate fate) {
    static final String OF_DEAD_LETTER = "DEAD_LETTER_QUEUE_";

    /** Whether it is the dead-letter queue that refused the message, after the subscriber had. */
    public boolean isOfDeadLetter() {
        return reason.startsWith(OF_DEAD_LETTER);
    }

    /** What became of the message. */
    public enum Fate {
        WILL_RETRY,
        DEAD_LETTERED,
        /** From the subscription. A notification is then kept as {@link Undelivered}. */
        DROPPED
    }

    /** A machine that keeps the outcomes of what it sent. */
    public interface Keeper extends Machine {
        void keep(DeliveryFailure failure);

        void keep(DeliverySuccess success);
    }

    public record Report(DeliveryFailure failure) implements Command<Keeper, Done> {
        @Override
        public Done run(Keeper keeper, Turn turn) {
            keeper.keep(failure);
            return Done.DONE;
        }
    }
}
