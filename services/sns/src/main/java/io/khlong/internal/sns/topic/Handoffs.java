package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.handoff.Sender;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.sns.courier.CourierPayload;
import io.khlong.internal.sns.delivery.DeadLettering;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.delivery.DeliveryNote;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.delivery.QueuePayloads;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.delivery.UndeliveredMessage;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes each subscriber's payload, and follows it until its receiver has taken or refused it. */
final class Handoffs {
    private static final byte[] NO_NOTE = new byte[0];

    /** The hand-offs that one call to publish is waiting for. */
    static final class Ticket {
        final WaitList publisher = new WaitList();
        final List<UUID> messages = new ArrayList<>(1);
        int unsettled;
    }

    final Outbox outbox;

    /** By message id, until the publisher is answered or its hand-offs have settled. */
    final Map<UUID, Ticket> tickets = new HashMap<>();

    private final DeadLettering deadLettering;
    private final History history;

    Handoffs(Address topic, Outbox outbox, History history) {
        this.deadLettering = new DeadLettering(Topics.arn(topic), outbox, false);
        this.outbox = outbox;
        this.history = history;
    }

    /** Puts the parts of a dispatch from {@code from}, and below {@code to}, into the outbox. */
    void add(long now, Dispatch dispatch, @Nullable Signature signature, int from, int to) {
        if (dispatch instanceof Dispatch.Dismissal dismissal) {
            outbox.add(dismissal.courier(), NO_NOTE, new CourierPayload.Dismiss(dismissal.unsubscribed()).encode());
            return;
        }
        Dispatch.Fanout fanout = (Dispatch.Fanout) dispatch;
        Notice notice = fanout.notice();
        RawForms raw = new RawForms(notice);
        for (Route route : fanout.routes().subList(from, to)) {
            Delivery delivery =
                    new Delivery(notice, route, route.signed() || !notice.isNotification() ? signature : null);
            switch (route.protocol()) {
                case SQS -> addForQueue(now, delivery, raw);
                case FIREHOSE -> add(delivery, DeliveryNote.Leg.STREAM, record(delivery));
                default -> add(delivery, DeliveryNote.Leg.COURIER, new CourierPayload.Carry(delivery).encode());
            }
        }
    }

    private void addForQueue(long now, Delivery delivery, RawForms raw) {
        Route route = delivery.route();
        if (!delivery.isRaw()) {
            add(delivery, DeliveryNote.Leg.QUEUE, QueuePayloads.enveloped(delivery, route.receiver()));
            return;
        }
        String fault = raw.fault();
        if (fault == null) {
            add(delivery, DeliveryNote.Leg.QUEUE, raw.payloadFor(route.receiver()));
        } else {
            DeliveryFailure failure =
                    note(delivery, DeliveryNote.Leg.QUEUE).failure(now, new Refusal(Refusal.Cause.INVALID, fault));
            history.failed(failure);
            deadLettering.pass(
                    UndeliveredMessage.of(now, delivery, failure.reason(), failure.detail()),
                    delivery.deadLetterQueue(),
                    queue -> QueuePayloads.enveloped(delivery, queue));
        }
    }

    /** Sends a payload that a queue or delivery stream once refused. */
    void addAgain(
            UndeliveredMessage message, Address receiver, DeliveryNote.Leg leg, @Nullable Address deadLetterQueue) {
        DeliveryNote note = new DeliveryNote(message.messageId(), message.subscriptionId(), leg, deadLetterQueue, null);
        outbox.add(receiver, note.encode(), message.payload());
    }

    /** Envelopes end in a newline, so that each has a line to itself in the stream's objects. */
    private static byte[] record(Delivery delivery) {
        byte[] body = delivery.body();
        if (delivery.isRaw()) {
            return body;
        }
        byte[] line = Arrays.copyOf(body, body.length + 1);
        line[body.length] = '\n';
        return line;
    }

    private void add(Delivery delivery, DeliveryNote.Leg leg, byte[] payload) {
        outbox.add(delivery.route().receiver(), note(delivery, leg).encode(), payload);
    }

    private static DeliveryNote note(Delivery delivery, DeliveryNote.Leg leg) {
        return new DeliveryNote(
                delivery.notice().id(), delivery.route().subscriptionId(), leg, delivery.deadLetterQueue(), null);
    }

    void settled(long now, List<Sender.Settlement> settlements) {
        for (Sender.Settlement settlement : settlements) {
            if (settlement.note().length == 0) {
                continue;
            }
            DeliveryNote note = DeliveryNote.decode(settlement.note());
            Refusal refusal = settlement.refusal();
            if (refusal == null) {
                noteSuccess(now, note, settlement.duplicate());
                done(note);
            } else {
                DeliveryFailure failure = note.failure(now, refusal);
                history.failed(failure);
                deadLettering.passRefused(note, settlement.payload(), failure);
            }
        }
    }

    /** A courier reports for itself, once its subscriber has answered. */
    private void noteSuccess(long now, DeliveryNote note, @Nullable String duplicate) {
        if (note.leg() == DeliveryNote.Leg.QUEUE || note.leg() == DeliveryNote.Leg.STREAM) {
            String answer =
                    note.leg() == DeliveryNote.Leg.QUEUE ? "The queue took it." : "The delivery stream took it.";
            history.succeeded(new DeliverySuccess(
                    now,
                    note.messageId(),
                    note.subscriptionId(),
                    duplicate == null ? answer : duplicate,
                    duplicate != null));
        }
    }

    private void done(DeliveryNote note) {
        Ticket ticket = tickets.get(note.messageId());
        if (ticket != null && --ticket.unsettled == 0) {
            // A publisher that has hung up is never answered, so its ticket must go here.
            ticket.messages.forEach(tickets::remove);
            ticket.publisher.wakeAll();
        }
    }

    /** A notice's raw payloads, each made once however many queues get it. */
    private static final class RawForms {
        private final Notice notice;
        private final Map<Boolean, byte[]> byFifo = new HashMap<>(2);
        private boolean checked;
        private @Nullable String fault;

        RawForms(Notice notice) {
            this.notice = notice;
        }

        @Nullable
        String fault() {
            if (!checked) {
                checked = true;
                fault = QueuePayloads.rawFault(notice.content());
            }
            return fault;
        }

        byte[] payloadFor(Address queue) {
            return byFifo.computeIfAbsent(ResourceNames.isFifo(queue.name()), fifo -> QueuePayloads.raw(notice, queue));
        }
    }
}
