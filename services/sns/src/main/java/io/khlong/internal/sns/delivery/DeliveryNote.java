package io.khlong.internal.sns.delivery;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The note that stays in a sender's outbox while a payload travels: whose it is, and where it goes if it is refused.
 *
 * @param original of a dead letter, as an encoded {@link UndeliveredMessage}
 */
public record DeliveryNote(
        UUID messageId,
        UUID subscriptionId,
        Leg leg,
        @Nullable Address deadLetterQueue,
        byte @Nullable [] original) {
    private static final int VERSION = 1;
    private static final int VERSION_WITH_ORIGINAL = 2;

    /** Stored by position, to keep the note short, so add only at the end. */
    private static final List<Leg> LEGS = List.of(Leg.QUEUE, Leg.STREAM, Leg.COURIER, Leg.DEAD_LETTER, Leg.UNDELIVERED);

    public enum Leg {
        QUEUE,
        STREAM,
        COURIER,
        DEAD_LETTER,
        UNDELIVERED
    }

    public DeliveryFailure failure(long now, Refusal refusal) {
        boolean deadLetter = leg == Leg.DEAD_LETTER;
        return new DeliveryFailure(
                now,
                messageId,
                subscriptionId,
                (deadLetter ? DeliveryFailure.OF_DEAD_LETTER : "") + refusal.cause(),
                (deadLetter ? "The dead-letter queue refused it. " : "") + refusal.detail(),
                deadLetterQueue == null ? DeliveryFailure.Fate.DROPPED : DeliveryFailure.Fate.DEAD_LETTERED);
    }

    public byte[] encode() {
        Encoder out = new Encoder(original == null ? VERSION : VERSION_WITH_ORIGINAL)
                .uuid(messageId)
                .uuid(subscriptionId)
                .number(LEGS.indexOf(leg));
        Addresses.writeOptional(out, deadLetterQueue);
        return (original == null ? out : out.bytes(original)).toBytes();
    }

    public static DeliveryNote decode(byte[] note) {
        Decoder in = new Decoder(note, VERSION_WITH_ORIGINAL);
        return new DeliveryNote(
                in.uuid(),
                in.uuid(),
                LEGS.get(in.integer()),
                Addresses.readOptional(in),
                in.version() == VERSION ? null : in.bytes());
    }
}
