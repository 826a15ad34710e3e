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
 */
public record Waybill(
        UUID messageId,
        UUID subscriptionId,
        Leg leg,
        @Nullable Address deadLetterQueue) {
    private static final int VERSION = 1;

    /** Stored by position, to keep the note short, so add only at the end. */
    private static final List<Leg> LEGS = List.of(Leg.QUEUE, Leg.STREAM, Leg.COURIER, Leg.DEAD_LETTER);

    public enum Leg {
        QUEUE,
        STREAM,
        COURIER,
        DEAD_LETTER
    }

    public Waybill asDeadLetter() {
        return new Waybill(messageId, subscriptionId, Leg.DEAD_LETTER, null);
    }

    public Failure failure(long now, Refusal refusal) {
        boolean deadLetter = leg == Leg.DEAD_LETTER;
        return new Failure(
                now,
                messageId,
                subscriptionId,
                (deadLetter ? "DEAD_LETTER_QUEUE_" : "") + refusal.cause(),
                (deadLetter ? "The dead-letter queue refused it. " : "") + refusal.detail(),
                deadLetterQueue == null ? Failure.Fate.DROPPED : Failure.Fate.DEAD_LETTERED);
    }

    public byte[] encode() {
        Encoder out = new Encoder(VERSION).uuid(messageId).uuid(subscriptionId).number(LEGS.indexOf(leg));
        return Addresses.writeOptional(out, deadLetterQueue).toBytes();
    }

    public static Waybill decode(byte[] note) {
        Decoder in = new Decoder(note, VERSION);
        return new Waybill(in.uuid(), in.uuid(), LEGS.get(in.integer()), Addresses.readOptional(in));
    }
}
