package io.khlong.internal.sns.courier;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.outbound.retry.CallOutcome;
import io.khlong.internal.sns.delivery.Delivery;
import java.util.List;
import java.util.Optional;

/** The commands that a courier takes. */
public final class CourierCommands {
    private CourierCommands() {}

    /** Takes a message that goes straight to a phone or device. */
    public record Enqueue(Delivery delivery) implements Command<Courier, Done> {
        @Override
        public Done run(Courier courier, Turn turn) {
            turn.requireSpace();
            turn.reserveResident(courier.isVacant() ? Courier.RESIDENT_BYTES : 0);
            courier.take(turn, null, new CourierPayload.Carry(delivery).encode());
            return Done.DONE;
        }
    }

    /** An attempt's request has been written, so the carrier no longer has the message in memory. */
    public record Sent(long sequence, long token) implements Command<Courier, Done> {
        @Override
        public Done run(Courier courier, Turn turn) {
            DeliveryQueue deliveries = courier.deliveries();
            if (deliveries != null) {
                deliveries.sent(turn, sequence, token);
            }
            return Done.DONE;
        }
    }

    /**
     * Brings back the result of an attempt. If the courier has been reloaded meanwhile, it is ignored and the attempt
     * is made again.
     */
    public record Finish(long sequence, long token, CallOutcome outcome) implements Command<Courier, Done> {
        @Override
        public Done run(Courier courier, Turn turn) {
            DeliveryQueue deliveries = courier.deliveries();
            if (deliveries != null) {
                deliveries.finish(turn, sequence, token, outcome);
            }
            return Done.DONE;
        }
    }

    /** Replies with the size of what it has yet to deliver, or with nothing if that is nothing. */
    public record Size() implements Command<Courier, Optional<List<Long>>> {
        @Override
        public Optional<List<Long>> run(Courier courier, Turn turn) {
            return courier.storedBytes() == 0 ? Optional.empty() : Optional.of(List.of(courier.storedBytes()));
        }
    }

    /** The topic has had a report, or will never get it. */
    record Reported(long queueId) implements Command<Courier, Done> {
        @Override
        public Done run(Courier courier, Turn turn) {
            DeliveryQueue deliveries = courier.deliveries();
            if (deliveries != null && deliveries.id == queueId) {
                deliveries.reported();
            }
            return Done.DONE;
        }
    }
}
