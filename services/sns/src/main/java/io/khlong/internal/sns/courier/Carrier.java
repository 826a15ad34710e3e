package io.khlong.internal.sns.courier;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.delivery.Route;

/** The driver that makes a courier's calls to the outside. */
public interface Carrier {
    /** Never makes a call. */
    Carrier IDLE = new Carrier() {
        @Override
        public void carry(Attempt attempt) {}

        @Override
        public int maxOpenCalls(Route route) {
            return 1;
        }
    };

    /** One try at a delivery. The token tells it from a try before a restart. */
    record Attempt(Address courier, long sequence, long token, Delivery delivery) {}

    /** Starts the call without blocking, and later submits a {@link CourierCommands.Finish} to the courier. */
    void carry(Attempt attempt);

    /** How many calls this subscriber can be given at once. */
    int maxOpenCalls(Route route);
}
