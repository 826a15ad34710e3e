package io.khlong.internal.engine.handoff;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.memory.MemoryBudget;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * The sending half of the hand-off, which moves entries to other machines exactly once and in order, with no
 * transaction across partitions. The owner forwards its timer and its saves here.
 *
 * <p>A link exists only while it holds entries. A new one starts above every number that this outbox has ever used, so
 * the numbers that a receiver sees from one sender always rise.
 */
public final class Outbox implements StatePart {
    /** A receiver judges the entries of one delivery in one turn. A single entry can be larger. */
    public static final long BYTES_PER_DELIVERY = 256 << 10;

    private static final int VERSION = 1;
    private static final int ENTRIES_PER_DELIVERY = 1024;

    private static final int DELIVERIES_PER_TURN = 128;

    /** A payload in transit is held here, and again in the receiver's commit. */
    private static final int COPIES = 2;

    private static final int BYTES_PER_PARCEL = 80;
    private static final int OVERHEAD_PER_DELIVERY = 1 << 10;
    private static final int BYTES_PER_LINK = 600;

    private final Origin sender;
    private final long senderId;
    private final Key space;
    private final Key linkRecords;
    private final Key logs;
    private final Cache cache;
    private final Map<Address, Link> links = new HashMap<>();
    private final Set<Link> sendable = new LinkedHashSet<>();
    private final Set<Link> unsaved = new LinkedHashSet<>();
    private final Reservation memory = new Reservation(MemoryBudget.Use.HAND_OFFS);
    private ToIntFunction<Address> entriesPerDelivery = receiver -> ENTRIES_PER_DELIVERY;
    private long entriesEverAdded;
    private int unreachableLinks;

    /** Takes the sender's resource id, and a space within that resource. */
    public Outbox(Origin sender, long senderId, Key space, Cache cache) {
        this.sender = sender;
        this.senderId = senderId;
        this.space = space;
        this.linkRecords = space.tag('r');
        this.logs = space.tag('l');
        this.cache = cache;
    }

    /** For receivers to which one entry can be much work, as it is to a topic with many subscribers. */
    public void limitDeliveries(Predicate<Address> receivers, int entries) {
        entriesPerDelivery = receiver -> receivers.test(receiver) ? entries : ENTRIES_PER_DELIVERY;
    }

    @Override
    public void restore(StoreReader store) {
        byte[] stored = store.get(space);
        if (stored == null) {
            return;
        }
        entriesEverAdded = new Decoder(stored, VERSION).number();
        store.forEach(linkRecords, row -> {
            Link link = Link.decode(Address.from(row.key().partsAfter(linkRecords)), logs, cache, row.value());
            links.put(link.receiver, link);
            sendable.add(link);
        });
    }

    /**
     * Adds an entry and returns its number on the link. It never reads.
     *
     * @param note the sender's own reminder, which comes back with the settlement and does not travel
     */
    public long add(Address receiver, byte[] note, byte[] payload) {
        Link link = links.computeIfAbsent(receiver, to -> Link.begin(to, logs, cache, entriesEverAdded));
        entriesEverAdded++;
        link.storedBytes += payload.length;
        unsaved.add(link);
        return link.log.append(new Link.Parcel(note, payload).encode());
    }

    /** Whether the entry with this number, and so every one before it, has been taken or refused. */
    public boolean isSettled(Address receiver, long number) {
        Link link = links.get(receiver);
        return link == null || link.log.start() > number;
    }

    public boolean isEmpty() {
        return links.values().stream().allMatch(Link::isEmpty);
    }

    /** Whether it holds entries for a receiver that answers. It is exact just after a save. */
    public boolean isMoving() {
        return links.size() > unreachableLinks;
    }

    /** The size of the entries that it holds, which counts against its owner's storage limit. */
    public long storedBytes() {
        return links.values().stream().mapToLong(link -> link.storedBytes).sum();
    }

    /** Its part of {@link Machine#residentBytes}. */
    public long residentBytes() {
        return (long) BYTES_PER_LINK * links.size();
    }

    @Override
    public long nextTimerAt() {
        return sendable.isEmpty() || memory.isWaiting() ? Machine.NEVER : 0;
    }

    /** Sends what is durable and not yet on its way, as far as there is memory for it. It may pause the turn. */
    @Override
    public void onTimer(Turn turn) {
        for (int left = DELIVERIES_PER_TURN; left > 0 && nextTimerAt() == 0; left--) {
            Link link = sendable.iterator().next();
            long first = link.log.start();
            long end = Math.min(link.durableEnd, first + entriesPerDelivery.applyAsInt(link.receiver));
            if (memory.ensure(turn, costOf(end - first, link.log.bytesAtMost(first, end, BYTES_PER_DELIVERY)))) {
                send(turn, link, link.log.read(turn, first, end, BYTES_PER_DELIVERY));
            }
        }
    }

    private void send(Turn turn, Link link, List<byte[]> entries) {
        link.travelling = entries.stream().map(Link.Parcel::decode).toList();
        link.reservedBytes = costOf(
                entries.size(),
                entries.stream().mapToLong(entry -> entry.length).sum());
        memory.use(turn, link.reservedBytes);
        sendable.remove(link);
        List<byte[]> payloads =
                link.travelling.stream().map(Link.Parcel::payload).toList();
        turn.askOnce(
                link.receiver,
                new Deliver(senderId, sender, link.durableStart, link.log.start(), payloads),
                refusals -> new Settle(senderId, link.receiver, refusals),
                new Reachability(senderId, link.receiver, false));
    }

    private static long costOf(long entries, long bytes) {
        return OVERHEAD_PER_DELIVERY + BYTES_PER_PARCEL * entries + COPIES * bytes;
    }

    /** While a receiver does not answer, its entries wait in the store and hold no memory. */
    void setReachable(Turn turn, Address receiver, boolean reachable) {
        Link link = requireNonNull(links.get(receiver));
        link.unreachable = !reachable;
        unreachableLinks += reachable ? -1 : 1;
        endDelivery(link);
        if (!reachable) {
            Deliver nothing = new Deliver(senderId, sender, link.durableStart, link.log.start(), List.of());
            turn.ask(receiver, nothing, none -> new Reachability(senderId, receiver, true));
        }
    }

    private void endDelivery(Link link) {
        memory.release(link.reservedBytes);
        link.reservedBytes = 0;
        link.travelling = List.of();
        offer(link);
    }

    long senderId() {
        return senderId;
    }

    void settle(Turn turn, Sender owner, Address receiver, Map<Long, Refusal> refusals) {
        Link link = requireNonNull(links.get(receiver));
        List<Sender.Settlement> settlements = new ArrayList<>(link.travelling.size());
        long number = link.log.start();
        for (Link.Parcel parcel : link.travelling) {
            link.storedBytes = Math.max(0, link.storedBytes - parcel.payload().length);
            settlements.add(Sender.Settlement.of(parcel.note(), parcel.payload(), refusals.get(number++)));
        }
        owner.settled(turn, receiver, settlements);
        link.log.trimTo(number);
        unsaved.add(link);
        endDelivery(link);
    }

    @Override
    public void save(Writes writes) {
        if (unsaved.isEmpty()) {
            return;
        }
        writes.put(space, new Encoder(VERSION).number(entriesEverAdded).toBytes());
        List<Runnable> onceDurable = new ArrayList<>(unsaved.size());
        for (Link link : unsaved) {
            link.log.save(writes);
            Key key = link.receiver.appendTo(linkRecords);
            if (link.isEmpty()) {
                links.remove(link.receiver);
                writes.delete(key);
                continue;
            }
            writes.put(key, link.encode());
            long start = link.log.start();
            long end = link.log.end();
            onceDurable.add(() -> {
                link.durableStart = start;
                link.durableEnd = end;
                offer(link);
            });
        }
        unsaved.clear();
        writes.afterCommit(() -> onceDurable.forEach(Runnable::run));
    }

    /** Returns the memory of an outbox whose keys the owner is deleting. */
    public void release() {
        links.values().forEach(link -> link.log.release());
        memory.releaseAll();
    }

    private void offer(Link link) {
        if (link.canSend()) {
            sendable.add(link);
        }
    }
}
