package io.khlong.internal.sns.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.LogText;
import io.khlong.internal.kit.Quotations;
import io.khlong.internal.sns.message.Arns;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends what could not be delivered to the subscription's dead-letter queue, or failing that to the undelivered messages.
 *
 * @param outside whether the subscriber is. As recorded on AWS, a queue's dead letter shows no attributes but its own,
 *     so its reason goes under names that a receive must ask for
 */
public record DeadLettering(Arn topic, Outbox outbox, boolean outside) {
    private static final System.Logger LOG = System.getLogger(DeadLettering.class.getName());
    private static final LogLimiter LIMITER = new LogLimiter();

    /** The dead-letter queue, if any, is sent {@code deadLetter}'s payload. */
    public void pass(UndeliveredMessage message, @Nullable Address queue, Function<Address, byte[]> deadLetter) {
        // The failures of outside subscribers are logged as they happen.
        if (!outside && LIMITER.isNews(topic + " " + message.reason(), message.at())) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Message " + message.messageId() + " was not delivered to "
                            + Arns.ofSubscription(topic, message.subscriptionId()) + " (" + message.reason() + "): "
                            + LogText.escape(new Quotations(message.detail())
                                    .hiding(message.text().getBytes(UTF_8))
                                    .rest()));
        }
        if (queue == null) {
            keep(message);
        } else {
            DeliveryNote note = new DeliveryNote(
                    message.messageId(),
                    message.subscriptionId(),
                    DeliveryNote.Leg.DEAD_LETTER,
                    null,
                    message.encode());
            outbox.add(queue, note.encode(), QueuePayloads.withReason(deadLetter.apply(queue), message, outside));
        }
    }

    /** For a payload that a queue, a delivery stream or a dead-letter queue has refused. */
    public void passRefused(DeliveryNote note, byte[] payload, DeliveryFailure failure) {
        byte[] original = note.original();
        if (original != null) {
            keep(UndeliveredMessage.decode(original).refusedAgain(failure));
            return;
        }
        boolean record = note.leg() == DeliveryNote.Leg.STREAM;
        UndeliveredMessage message = new UndeliveredMessage(
                failure.at(),
                topic,
                note.messageId(),
                note.subscriptionId(),
                failure.reason(),
                failure.detail(),
                record ? UndeliveredMessage.Form.RECORD : UndeliveredMessage.Form.QUEUE_MESSAGE,
                payload);
        pass(
                message,
                note.deadLetterQueue(),
                queue -> record ? QueuePayloads.deadRecord(payload, topic.account()) : payload);
    }

    private void keep(UndeliveredMessage message) {
        DeliveryNote note = new DeliveryNote(
                message.messageId(), message.subscriptionId(), DeliveryNote.Leg.UNDELIVERED, null, null);
        outbox.add(Undelivered.address(topic.account(), topic.region()), note.encode(), message.encode());
    }
}
