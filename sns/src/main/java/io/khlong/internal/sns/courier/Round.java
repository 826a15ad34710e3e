package io.khlong.internal.sns.courier;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.handoff.Outbox;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.RateLimit;
import io.khlong.internal.sns.delivery.Delivery;
import io.khlong.internal.sns.delivery.Failure;
import io.khlong.internal.sns.delivery.QueuePayloads;
import io.khlong.internal.sns.delivery.Route;
import io.khlong.internal.sns.delivery.Success;
import io.khlong.internal.sns.delivery.Waybill;
import io.khlong.internal.sns.settings.RetryPolicy;
import io.khlong.internal.sqs.backlog.Arrival;
import io.khlong.internal.sqs.backlog.Backlog;
import io.khlong.internal.sqs.backlog.Slot;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A courier's work: a backlog whose leases are its attempts and its waits to retry, and the way to its dead letters. */
final class Round {
    private static final int VERSION = 1;
    private static final int MAX_OPEN_CALLS = 32;
    private static final long MAX_OPEN_BYTES = 1 << 20;

    /** Only the retry policy ends a delivery, and only the carrier ends an attempt. */
    private static final long FOR_EVER_MILLIS = Duration.ofDays(100 * 365L).toMillis();

    private record OpenCall(long token, int bytes, UUID messageId, UUID subscriptionId, boolean notification) {}

    final long id;
    final @Nullable Address topic;
    final Outbox deadLetters;

    /** From this time on, deliveries are given up instead of tried. */
    long stopAt = Machine.NEVER;

    private final Address address;
    private final Carrier carrier;
    private final Key space;
    private final Backlog backlog;
    private final Map<Long, OpenCall> open = new LinkedHashMap<>();

    /** The attempts that a crash cut off, which are due again at once. */
    private List<Long> cutOff = List.of();

    private boolean openChanged;
    private boolean full;
    private @Nullable RateLimit throttle;
    private int throttleRate;
    private long throttledUntil;

    /** With no store, the round is a new one. */
    Round(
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
        this.deadLetters = new Outbox(address, id, space.tag('o'), cache);
        if (store == null) {
            backlog = Backlog.empty(space.tag('b'), cache, false, 0);
            return;
        }
        backlog = Backlog.restore(space.tag('b'), cache, false, store);
        deadLetters.restore(store);
        byte[] stored = store.get(space.tag('a'));
        if (stored != null) {
            cutOff = new Decoder(stored, VERSION).list(Decoder::number);
        }
    }

    void add(byte[] errand, long now) {
        backlog.append(errand, new Arrival(null, now, now, 0, 0), now);
    }

    boolean isEmpty() {
        Backlog.Counts counts = backlog.counts();
        return counts.ready() + counts.inFlight() == 0 && deadLetters.isEmpty();
    }

    long nextTimerAt() {
        if (!cutOff.isEmpty()) {
            return 0;
        }
        long nextStart = full || backlog.counts().ready() == 0 ? Machine.NEVER : throttledUntil;
        return Math.min(nextStart, Math.min(deadLetters.nextTimerAt(), backlog.nextTimerAt(FOR_EVER_MILLIS)));
    }

    void onTimer(Turn turn) {
        deadLetters.onTimer(turn);
        if (!cutOff.isEmpty()) {
            backlog.find(turn, cutOff).values().forEach(slot -> backlog.changeVisibility(slot, turn.now(), turn.now()));
            cutOff = List.of();
            openChanged = true;
        } else if (backlog.nextTimerAt(FOR_EVER_MILLIS) <= turn.now()) {
            backlog.onTimer(turn, FOR_EVER_MILLIS, 0);
        } else if (!full && throttledUntil <= turn.now()) {
            startAttempts(turn);
        }
    }

    private void startAttempts(Turn turn) {
        Map<Slot, Delivery> chosen = new LinkedHashMap<>();
        long bytes = open.values().stream().mapToLong(OpenCall::bytes).sum();
        for (Slot slot : backlog.chooseFairly(turn, MAX_OPEN_CALLS - open.size())) {
            if (bytes < MAX_OPEN_BYTES) {
                bytes += slot.size();
                chosen.put(slot, deliveryOf(turn, slot));
            }
        }
        if (turn.now() >= stopAt) {
            abandon(turn, chosen);
            return;
        }
        for (Map.Entry<Slot, Delivery> next : chosen.entrySet()) {
            Route route = next.getValue().route();
            if (open.size() >= carrier.maxOpenCalls(route)) {
                full = true;
                return;
            } else if (passesThrottle(turn.now(), route.terms().maxPerSecond())) {
                start(turn, next.getKey(), next.getValue());
            } else {
                return;
            }
        }
        full = open.size() >= MAX_OPEN_CALLS
                || open.values().stream().mapToLong(OpenCall::bytes).sum() >= MAX_OPEN_BYTES;
    }

    /** Then waits for the topic to catch up, or a long backlog would keep the timer due while its reports piled up. */
    private void abandon(Turn turn, Map<Slot, Delivery> slice) {
        Outcome ended = Outcome.refused("UNSUBSCRIBED", "The subscription has ended.");
        slice.forEach((slot, delivery) -> giveUp(turn, slot, delivery, ended));
        full = true;
        if (!slice.isEmpty()) {
            turn.ask(requireNonNull(topic), new CourierCommands.Nothing(), done -> new CourierCommands.Resume());
        }
    }

    void resume() {
        full = false;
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
        open.put(
                attempt.sequence(),
                new OpenCall(
                        attempt.token(),
                        slot.size(),
                        delivery.notice().id(),
                        delivery.route().subscriptionId(),
                        delivery.notice().isNotification()));
        openChanged = true;
        turn.afterCommit(() -> carrier.carry(attempt));
    }

    void finish(Turn turn, long sequence, long token, Outcome outcome) {
        OpenCall call = open.get(sequence);
        if (call == null || call.token() != token) {
            return;
        }
        Slot slot = requireNonNull(backlog.find(turn, List.of(sequence)).get(sequence));
        if (outcome.kind() == Outcome.Kind.DELIVERED) {
            backlog.remove(slot);
            if (topic != null && call.notification()) {
                Success success = new Success(turn.now(), call.messageId(), call.subscriptionId(), outcome.detail());
                turn.ask(topic, new Success.Report(success), done -> new CourierCommands.Nothing());
            }
        } else {
            Delivery delivery = deliveryOf(turn, slot);
            RetryPolicy retry = delivery.route().terms().retry();
            if (outcome.kind() == Outcome.Kind.FAILED && slot.receiveCount() <= retry.retries()) {
                backlog.changeVisibility(slot, turn.now(), turn.now() + retry.delayMillis(slot.receiveCount()));
                report(turn, delivery, outcome, Failure.Fate.WILL_RETRY);
            } else {
                giveUp(turn, slot, delivery, outcome);
            }
        }
        open.remove(sequence);
        openChanged = true;
        full = false;
    }

    private void giveUp(Turn turn, Slot slot, Delivery delivery, Outcome outcome) {
        backlog.remove(slot);
        Address queue = delivery.deadLetterQueue();
        if (queue != null) {
            Waybill waybill = new Waybill(
                    delivery.notice().id(), delivery.route().subscriptionId(), Waybill.Leg.DEAD_LETTER, null);
            deadLetters.add(queue, waybill.encode(), QueuePayloads.deadLetter(delivery, queue));
        }
        report(turn, delivery, outcome, queue == null ? Failure.Fate.DROPPED : Failure.Fate.DEAD_LETTERED);
    }

    private void report(Turn turn, Delivery delivery, Outcome outcome, Failure.Fate fate) {
        report(
                turn,
                new Failure(
                        turn.now(),
                        delivery.notice().id(),
                        delivery.route().subscriptionId(),
                        outcome.reason(),
                        outcome.detail(),
                        fate));
    }

    void report(Turn turn, Failure failure) {
        if (topic != null) {
            turn.ask(topic, new Failure.Report(failure), done -> new CourierCommands.Nothing());
        }
    }

    private Delivery deliveryOf(Turn turn, Slot slot) {
        return ((Errand.Carry) Errand.decode(backlog.entryOf(turn, slot))).delivery();
    }

    void save(Writes writes) {
        backlog.save(writes);
        deadLetters.save(writes);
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
        deadLetters.release();
        writes.deletePrefix(space);
    }
}
