package io.khlong.internal.sns.delivery;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import java.util.UUID;

/**
 * A subscriber has accepted a notification.
 *
 * @param answer what it said, fit to show to a user
 * @param duplicate whether it is a FIFO queue that has dropped the notification as a repeat
 */
public record DeliverySuccess(long at, UUID messageId, UUID subscriptionId, String answer, boolean duplicate) {
    public record Report(DeliverySuccess success) implements Command<DeliveryFailure.Keeper, Done> {
        @Override
        public Done run(DeliveryFailure.Keeper keeper, Turn turn) {
            keeper.keep(success);
            return Done.DONE;
        }
    }
}
