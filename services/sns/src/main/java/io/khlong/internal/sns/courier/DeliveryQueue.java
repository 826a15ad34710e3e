package io.khlong.internal.sns.courier;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.backlog.Arrival;
import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.RateLimit;
import io.khlong.internal.outbound.retry.CallOutcome;
import io.khlong.internal.outbound.retry.RetryPolicy;
import io.khlong.internal.sns.delivery.DeadLettering;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.delivery.DeliveryFailure;
import io.khlong.internal.sns.delivery.DeliveryNote;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.delivery.QueuePayloads;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.delivery.UndeliveredMessage;
import io.khlong.internal.sns.settings.Protocol;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A courier's work: a backlog whose leases are its attempts and its waits to retry, and the way to its dead letters. */
final class DeliveryQueue implements StatePart {
    private static final int VERSION = 1;
    private static final int MAX_OPEN_CALLS = 32;
    /** An open call holds its message decoded, and again in its request. */
    private static final int COPIES_OF_A_MESSAGE = 3;

    private static final long REPORT_BYTES = 2 << 10;

    /** Only the retry policy ends a delivery, and only the carrier ends an attempt. */
    private static final long FOR_EVER_MILLIS = Duration.ofDays(100 * 365L).toMillis();

    private record OpenCall(long token, long heapBytes, UUID messageId, UUID subscriptionId, boolean notification) {}

    final long id;
    final @Nullable Address topic;
    final Outbox deadLetters;

    /** From this time on, deliveries are given up instead of tried. */
    long stopAt = Machine.NEVER;

    private final Address address;
    private final Carrier carrier;
    private final Key space;
    final Backlog backlog;
    private final StateParts parts;
    private final Map<Long, OpenCall> open = new LinkedHashMap<>();

    /** The attempts that a crash cut off, which are due again at once. */
    private List<Long> cutOff = List.of();

    /** For open calls, and for reports that the topic has yet to take. So a slow topic slows its couriers down. */
    private final Reservation memory = new Reservation(MemoryBudget.Use.CALLS);

    private int openReports;

    /**
     * While giving messages up, it waits for each batch of reports. Otherwise a long backlog would keep its timer due,
     * and block every command.
     */
    private boolean givingUp;

    private boolean openChanged;
    private int maxOpenCalls = MAX_OPEN_CALLS;
    private boolean secure;
    private @Nullable RateLimit throttle;
    private int throttleRate;
    private long throttledUntil;

    /** With no store, the queue is a new one. */
    DeliveryQueue(
            Address address,
            long id,
            @Nullable Address topic,
            Cache cache,
            Carrier carrier,
            @Nullable StoreReader store) {
        this.address = address;
        this.id = id;
        this.topic = topic;
        this.carrier = carrier;
        this.space = Keyspace.resource(id);
        // After a start the host is known only once a message has been read.
        memory.setEndpoint("");
        this.deadLetters = new Outbox(
                new Origin(address, topic == null ? null : Arn.of("sns", topic).toString()), id, space.tag('o'), cache);
        Backlog stored = store == null
                ? Backlog.empty(space.tag('b'), cache, false, 0)
                : Backlog.restore(space.tag('b'), cache, false, store);
        this.backlog = stored;
        this.parts = new StateParts(
                deadLetters,
                StatePart.timer(() -> cutOff.isEmpty() ? Machine.NEVER : 0, this::retryCutOff),
                StatePart.timer(
                        () -> stored.nextTimerAt(FOR_EVER_MILLIS), turn -> stored.onTimer(turn, FOR_EVER_MILLIS, 0)),
                StatePart.timer(this::nextStartAt, this::startAttempts));
        if (store != null) {
            restore(store);
        }
    }

    @Override
    public void restore(StoreReader store) {
        parts.restore(store);
        byte[] stored = store.get(space.tag('a'));
        if (stored != null) {
            cutOff = new Decoder(stored, VERSION).list(Decoder::number);
        }
    }

    private void follow(Route route) {
        memory.setEndpoint(route.host());
        secure = route.protocol() != Protocol.HTTP;
        maxOpenCalls = Math.min(MAX_OPEN_CALLS, carrier.maxOpenCalls(route));
    }

    void add(byte[] payload, Route route, long now) {
        follow(route);
        backlog.append(payload, new Arrival(null, now, now, 0, 0), now);
    }

    boolean isEmpty() {
        Backlog.Counts counts = backlog.counts();
        return counts.ready() + counts.inFlight() == 0 && deadLetters.isEmpty();
    }

    @Override
    public long nextTimerAt() {
        return parts.nextTimerAt();
    }

    private long nextStartAt() {
        boolean mustWait = open.size() >= maxOpenCalls
                || (givingUp && openReports > 0)
                || memory.isWaiting()
                || backlog.counts().ready() == 0;
        return mustWait ? Machine.NEVER : throttledUntil;
    }

    @Override
    public void onTimer(Turn turn) {
        parts.onTimer(turn);
    }

    private void retryCutOff(Turn turn) {
        backlog.find(turn, cutOff).values().forEach(slot -> backlog.changeVisibility(slot, turn.now(), turn.now()));
        cutOff = List.of();
        openChanged = true;
    }

    private void startAttempts(Turn turn) {
        givingUp = turn.now() >= stopAt;
        Map<Slot, Delivery> chosen = new LinkedHashMap<>();
        long bytes = 0;
        for (Slot slot : backlog.chooseFairly(turn, maxOpenCalls - open.size())) {
            bytes += heapBytesOf(turn, slot);
            if (!memory.ensure(turn, bytes)) {
                break;
            }
            chosen.put(slot, deliveryOf(turn, slot));
        }
        for (Map.Entry<Slot, Delivery> next : chosen.entrySet()) {
            Route route = next.getValue().route();
            follow(route);
            if (givingUp) {
                giveUp(
                        turn,
                        next.getKey(),
                        next.getValue(),
                        CallOutcome.refused("UNSUBSCRIBED", "The subscription has ended."));
            } else if (open.size() < maxOpenCalls
                    && passesThrottle(turn.now(), route.terms().maxPerSecond())) {
                start(turn, next.getKey(), next.getValue());
            } else {
                return;
            }
        }
    }

    private long heapBytesOf(Turn turn, Slot slot) {
        return turn.lender().budget().callBytes(secure) + (long) COPIES_OF_A_MESSAGE * slot.size();
    }

    private boolean passesThrottle(long now, int perSecond) {
        if (perSecond == 0) {
            return true;
        }
        if (throttle == null || perSecond != throttleRate) {
            throttle = new RateLimit(perSecond);
            throttleRate = perSecond;
        }
        if (!throttle.allows(now, 1)) {
            throttledUntil = now + (999L + perSecond) / perSecond;
            return false;
        }
        throttle.take(now, 1);
        return true;
    }

    private void start(Turn turn, Slot slot, Delivery delivery) {
        Carrier.Attempt attempt = new Carrier.Attempt(address, slot.sequence(), turn.newId(), delivery);
        backlog.lease(slot, attempt.token(), turn.now(), turn.now() + FOR_EVER_MILLIS);
        long heapBytes = heapBytesOf(turn, slot);
        memory.use(turn, heapBytes);
        open.put(
                attempt.sequence(),
                new OpenCall(
                        attempt.token(),
                        heapBytes,
                        delivery.notice().id(),
                        delivery.route().subscriptionId(),
                        delivery.notice().isNotification()));
        openChanged = true;
        turn.afterCommit(() -> carrier.carry(attempt));
    }

    /** So an endpoint that takes a message and never answers holds only a connection. */
    void sent(Turn turn, long sequence, long token) {
        OpenCall call = open.get(sequence);
        if (call != null && call.token() == token) {
            long kept = Math.min(call.heapBytes(), turn.lender().budget().callBytes(secure));
            open.put(sequence, new OpenCall(token, kept, call.messageId(), call.subscriptionId(), call.notification()));
            memory.release(call.heapBytes() - kept);
        }
    }

    void finish(Turn turn, long sequence, long token, CallOutcome outcome) {
        OpenCall call = open.get(sequence);
        if (call == null || call.token() != token) {
            return;
        }
        Slot slot = requireNonNull(backlog.find(turn, List.of(sequence)).get(sequence));
        if (outcome.kind() == CallOutcome.Kind.DELIVERED) {
            backlog.remove(slot);
            if (topic != null && call.notification()) {
                DeliverySuccess success = new DeliverySuccess(
                        turn.now(), call.messageId(), call.subscriptionId(), outcome.detail(), false);
                tellTopic(turn, new DeliverySuccess.Report(success));
            }
        } else {
            Delivery delivery = deliveryOf(turn, slot);
            RetryPolicy retry = delivery.route().terms().retry();
            if (slot.receiveCount() <= Math.min(retry.retries(), outcome.kind().mostRetries)) {
                backlog.changeVisibility(slot, turn.now(), turn.now() + retry.delayMillis(slot.receiveCount()));
                report(turn, delivery, outcome, DeliveryFailure.Fate.WILL_RETRY);
            } else {
                giveUp(turn, slot, delivery, outcome);
            }
        }
        open.remove(sequence);
        openChanged = true;
        memory.release(call.heapBytes());
    }

    private void giveUp(Turn turn, Slot slot, Delivery delivery, CallOutcome outcome) {
        backlog.remove(slot);
        Address queue = delivery.deadLetterQueue();
        if (delivery.notice().isNotification()) {
            UndeliveredMessage message =
                    UndeliveredMessage.of(turn.now(), delivery, outcome.reason(), outcome.detail());
            new DeadLettering(message.topic(), deadLetters, true)
                    .pass(message, queue, to -> QueuePayloads.deadLetter(delivery, to));
        }
        report(
                turn,
                delivery,
                outcome,
                queue == null ? DeliveryFailure.Fate.DROPPED : DeliveryFailure.Fate.DEAD_LETTERED);
    }

    void deadLetterRefused(Turn turn, DeliveryNote note, byte[] payload, Refusal refusal) {
        Address source = requireNonNull(topic, "only a subscription has a dead-letter queue");
        DeliveryFailure failure = note.failure(turn.now(), refusal);
        new DeadLettering(new Arn("sns", source.region(), source.account(), source.name()), deadLetters, true)
                .passRefused(note, payload, failure);
        report(turn, failure);
    }

    private void report(Turn turn, Delivery delivery, CallOutcome outcome, DeliveryFailure.Fate fate) {
        report(
                turn,
                new DeliveryFailure(
                        turn.now(),
                        delivery.notice().id(),
                        delivery.route().subscriptionId(),
                        outcome.reason(),
                        outcome.detail(),
                        fate));
    }

    private void report(Turn turn, DeliveryFailure failure) {
        tellTopic(turn, new DeliveryFailure.Report(failure));
    }

    /**
     * Sent once, with no retry. A report only updates the topic's counters and history, which are lost anyway if the
     * topic is down.
     */
    private void tellTopic(Turn turn, Command<?, Done> report) {
        if (topic != null) {
            CourierCommands.Reported reported = new CourierCommands.Reported(id);
            memory.use(turn, REPORT_BYTES);
            openReports++;
            turn.askOnce(topic, report, done -> reported, reported);
        }
    }

    void reported() {
        openReports--;
        memory.release(REPORT_BYTES);
    }

    private Delivery deliveryOf(Turn turn, Slot slot) {
        return ((CourierPayload.Carry)
                        CourierPayload.decode(backlog.entryOf(turn, slot).toBytes()))
                .delivery();
    }

    @Override
    public void save(Writes writes) {
        backlog.save(writes);
        parts.save(writes);
        if (openChanged) {
            openChanged = false;
            writes.put(
                    space.tag('a'),
                    new Encoder(VERSION)
                            .list(open.keySet(), (each, out) -> out.number(each))
                            .toBytes());
        }
    }

    void destroy(Writes writes) {
        backlog.release();
        memory.releaseAll();
        deadLetters.release();
        writes.deletePrefix(space);
    }
}
