package io.khlong.internal.sns.courier;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Inbox;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Receiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.sns.delivery.Addresses;
import io.khlong.internal.sns.delivery.DeliveryNote;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hidden queue of one outside subscriber. It is a machine of its own, so a dead endpoint holds back nothing else.
 * It comes into being with its first delivery, and ends when it has been dismissed and has nothing left.
 */
public final class Courier implements Restorable, Receiver, Sender, Resettable, Storing {
    /** While it has a subscription, that counts these for it. */
    public static final long RESIDENT_BYTES = 3_200;

    private static final int VERSION = 1;

    /** How long after an unsubscribe the messages that were already promised are still tried. */
    private static final long GRACE_MILLIS = 60_000;

    private final Address address;
    private final Cache cache;
    private final Carrier carrier;

    /**
     * Keyed by address, because the inbox is needed before there is a turn in which to draw an id. No resource has id
     * 0.
     */
    private final Key inboxSpace;

    private Inbox inbox;
    private @Nullable DeliveryQueue deliveries;
    private boolean dismissed;
    private boolean changed;

    Courier(Address address, Cache cache, Carrier carrier) {
        this.address = address;
        this.cache = cache;
        this.carrier = carrier;
        this.inboxSpace = address.appendTo(Keyspace.resource(0));
        this.inbox = new Inbox(inboxSpace, cache);
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        deliveries = new DeliveryQueue(address, in.fixed(), Addresses.readOptional(in), cache, carrier, store);
        dismissed = in.flag();
        deliveries.stopAt = in.number();
    }

    @Nullable
    DeliveryQueue deliveries() {
        return deliveries;
    }

    /** Takes an encoded {@link CourierPayload}. The topic is where failures are reported. */
    void take(Turn turn, @Nullable Address topic, byte[] payload) {
        if (deliveries == null) {
            deliveries = new DeliveryQueue(address, turn.newId(), topic, cache, carrier, null);
            changed = true;
        }
        CourierPayload decoded = CourierPayload.decode(payload);
        if (decoded instanceof CourierPayload.Dismiss dismissal) {
            dismissed = true;
            deliveries.stopAt = dismissal.unsubscribed() ? turn.now() + GRACE_MILLIS : NEVER;
            changed = true;
            return;
        }
        // Only a subscription that has been restored sends more after a dismissal.
        changed |= dismissed;
        dismissed = false;
        deliveries.stopAt = NEVER;
        deliveries.add(payload, ((CourierPayload.Carry) decoded).delivery().route(), turn.now());
    }

    @Override
    public Inbox inbox() {
        return inbox;
    }

    @Override
    public Map<Integer, Refusal> accept(Turn turn, Origin sender, List<byte[]> payloads) {
        payloads.forEach(payload -> take(turn, sender.address(), payload));
        return Map.of();
    }

    @Override
    public @Nullable Outbox outbox() {
        return deliveries == null ? null : deliveries.deadLetters;
    }

    @Override
    public void settled(Turn turn, Address receiver, List<Settlement> settlements) {
        for (Settlement settlement : settlements) {
            Refusal refusal = settlement.refusal();
            if (refusal != null) {
                requireNonNull(deliveries)
                        .deadLetterRefused(turn, DeliveryNote.decode(settlement.note()), settlement.payload(), refusal);
            }
        }
    }

    @Override
    public void save(Writes writes) {
        if (deliveries == null) {
            return;
        }
        deliveries.save(writes);
        if (changed) {
            changed = false;
            Encoder out = Addresses.writeOptional(new Encoder(VERSION).fixed(deliveries.id), deliveries.topic);
            writes.put(
                    address.rootKey(),
                    out.flag(dismissed).number(deliveries.stopAt).toBytes());
        }
    }

    @Override
    public long nextTimerAt() {
        if (deliveries == null) {
            return NEVER;
        }
        return dismissed && deliveries.isEmpty() ? 0 : deliveries.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        DeliveryQueue current = requireNonNull(deliveries);
        current.onTimer(turn);
        if (dismissed && current.isEmpty()) {
            reset(turn);
        }
    }

    @Override
    public void reset(Turn turn) {
        requireNonNull(deliveries).destroy(turn);
        turn.deletePrefix(inboxSpace);
        turn.delete(address.rootKey());
        inbox = new Inbox(inboxSpace, cache);
        deliveries = null;
        dismissed = false;
    }

    @Override
    public boolean isVacant() {
        return deliveries == null;
    }

    @Override
    public long residentBytes() {
        return deliveries == null || dismissed || deliveries.topic == null ? RESIDENT_BYTES : 0;
    }

    @Override
    public long storedBytes() {
        return deliveries == null ? 0 : deliveries.backlog.bytes();
    }
}
