package io.khlong.internal.system.simulation;

import static io.khlong.internal.system.simulation.World.require;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.sqs.message.EntryResult;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.queue.ChangeVisibility;
import io.khlong.internal.sqs.queue.Delete;
import io.khlong.internal.sqs.queue.MessageScan;
import io.khlong.internal.sqs.queue.MessageSelection;
import io.khlong.internal.sqs.queue.MoveCommands;
import io.khlong.internal.sqs.queue.QueueCommands;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.queue.Receive;
import io.khlong.internal.sqs.queue.SelectionCommands;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The consumers of an outlet that is a queue, or several queues between which messages move, and the model of their
 * leases and deletions.
 */
final class QueueConsumer implements Actor {
    private static final List<Integer> TIMEOUT_SECONDS = List.of(0, 1, 5, 30, 120);

    private record Copy(long queueId, long sequence) {}

    /** The newest lease that is known. It lasts at least until {@code until}. */
    private static final class Holding {
        final Item item;
        final Address queue;
        final Received message;
        long until;

        Holding(Item item, Address queue, Received message, long until) {
            this.item = item;
            this.queue = queue;
            this.message = message;
            this.until = until;
        }
    }

    final Outlet outlet;

    private final World world;
    private final List<Address> queues;
    private final Map<Copy, Holding> holdings = new HashMap<>();

    /** Those who may have changed a message's visibility after their own lease had ended, as a standard queue allows. */
    private final Map<Copy, Set<Holding>> lateChangers = new HashMap<>();

    /** Those with no call under way, and none in doubt. */
    private final List<Holding> inHand = new ArrayList<>();

    private final Map<Item, Long> deletedTicks = new HashMap<>();

    /** Received, and certain to be in the queue still. */
    private final Map<Item, Copy> undeleted = new LinkedHashMap<>();

    private final Set<Item> deletionTried = new HashSet<>();
    private final QueueAges ages;

    /** Null unless the messages move, and are in FIFO queues. */
    private final GroupOrder groupOrder;

    private long purgeTick;
    private boolean draining;

    QueueConsumer(World world, Outlet outlet, List<Address> queues, Retention retention) {
        this.world = world;
        this.outlet = outlet;
        this.queues = queues;
        this.ages = new QueueAges(retention, Queues.isFifo(queues.get(0).name()));
        this.groupOrder = moves() && outlet.feed.isFifo() ? new GroupOrder(world, outlet.feed, queues.get(0)) : null;
    }

    @Override
    public void act() {
        if (inHand.isEmpty() || world.chance(3)) {
            receive(
                    world.oneOf(queues),
                    1 + world.random.nextInt(10),
                    world.oneOf(TIMEOUT_SECONDS),
                    world.chance(5) ? 2 : 0);
        } else if (world.chance(5)) {
            changeVisibility(takeAny(), world.oneOf(TIMEOUT_SECONDS));
        } else if (world.chance(8)) {
            // Its consumer has died.
            takeAny();
        } else {
            Address queue = inHand.get(0).queue;
            List<Holding> batch = inHand.stream()
                    .filter(holding -> holding.queue.equals(queue))
                    .limit(1 + world.random.nextInt(10))
                    .toList();
            inHand.removeAll(batch);
            delete(queue, batch);
        }
    }

    /** As a consumer does that gives every message straight back, which makes dead letters. */
    void receiveAndFail() {
        receive(queues.get(0), 1 + world.random.nextInt(4), 0, 0);
    }

    /** For a queue that is sent to directly: it holds at least what has been neither deleted nor kept for long enough. */
    void countMessages() {
        List<Item> accepted = outlet.feed.acceptedBefore(world.tick());
        world.call(
                queues.get(0),
                new QueueCommands.Describe(),
                (description, span) -> {
                    Backlog.Counts counts = description.orElseThrow().counts();
                    long kept = accepted.stream()
                            .filter(item -> !deletionTried.contains(item) && !outlet.feed.mayHaveExpired(item))
                            .count();
                    require(
                            counts.ready() + counts.inFlight() + counts.delayed() >= kept,
                            "a message stays until it expires",
                            this,
                            counts,
                            kept);
                },
                () -> {});
    }

    /** As an operator does, to a message in any state, in a queue that is sent to directly. */
    void deleteSelected() {
        List<Item> accepted = outlet.feed.acceptedBefore(world.tick());
        if (accepted.isEmpty()) {
            return;
        }
        Item item = accepted.get(Math.max(0, accepted.size() - 1 - world.random.nextInt(10)));
        mayBeDeleted(item);
        outlet.excuse(item);
        MessageSelection selection = MessageSelection.of(Set.of(Slot.State.values()), "item-" + item.number + ";");
        world.call(
                queues.get(0),
                new SelectionCommands.Remove(new MessageScan(selection, 0, Long.MAX_VALUE, Long.MAX_VALUE), false),
                (outcome, span) -> {
                    require(outcome.changed() <= 1, "only what is selected is deleted", this, item);
                    if (outcome.changed() == 1) {
                        deletedTicks.putIfAbsent(item, world.tick());
                        world.count("deletions of selected messages");
                    }
                },
                () -> {});
    }

    private Holding takeAny() {
        return inHand.remove(world.random.nextInt(inHand.size()));
    }

    private void receive(Address queue, int max, int seconds, int waitSeconds) {
        long askedTick = world.tick();
        world.call(
                queue,
                new Receive(max, seconds, waitSeconds, null, Long.MAX_VALUE, false),
                (messages, span) -> {
                    List<Holding> batch = new ArrayList<>();
                    for (Received message : messages) {
                        Item item =
                                outlet.feed.itemIn(message.message().content().body());
                        batch.add(new Holding(item, queue, message, span.from() + seconds * 1000L));
                        received(batch, askedTick, span);
                    }
                    if (groupOrder != null) {
                        groupOrder.served(queue, messages, askedTick);
                    }
                    if (draining && !batch.isEmpty()) {
                        delete(queue, batch);
                        receive(queue, max, seconds, 0);
                    } else if (seconds > 0 || !moves()) {
                        inHand.addAll(batch);
                    }
                },
                () -> {});
    }

    /** Judges the last message of the batch. */
    private void received(List<Holding> batch, long askedTick, World.Span span) {
        Holding holding = batch.get(batch.size() - 1);
        Item item = holding.item;
        Copy copy = copyOf(holding);
        // A message that moves becomes a new copy, so a repeated move shows as a deleted message that returns.
        outlet.arrived(item, moves() ? item : copy, span.to());
        require(askedTick < deletedTicks.getOrDefault(item, Long.MAX_VALUE), "nothing deleted returns", this, item);
        require(span.to() >= item.sentFrom + item.delaySeconds * 1000L, "a delay is kept", this, item);

        ages.served(item, holding.message, span);

        Holding earlier = holdings.get(copy);
        int count = holding.message.receiveCount();
        if (earlier == null || earlier.message.receiveCount() <= count) {
            require(
                    earlier == null || (earlier.message.receiveCount() < count && !lastsPast(earlier, span.to())),
                    "one holder for each lease",
                    this,
                    item);
            holdings.put(copy, holding);
        }
        if (!deletionTried.contains(item) && askedTick > purgeTick) {
            undeleted.put(item, copy);
        }
        if (Queues.isFifo(holding.queue.name()) && !moves()) {
            undeleted.forEach((other, its) -> require(
                    !other.lane.equals(item.lane)
                            || its.sequence() >= copy.sequence()
                            || batch.stream().anyMatch(each -> each.item == other)
                            || outlet.feed.mayHaveExpired(other),
                    "a group waits for its oldest message",
                    item));
        }
    }

    private boolean lastsPast(Holding holding, long time) {
        return time < holding.until
                && lateChangers.getOrDefault(copyOf(holding), Set.of()).stream().allMatch(holding::equals);
    }

    private void changeVisibility(Holding holding, int seconds) {
        long heldUntil = holding.until;
        Set<Holding> late = lateChangers.computeIfAbsent(copyOf(holding), copy -> new HashSet<>());
        boolean suspected = !Queues.isFifo(holding.queue.name()) && late.add(holding);
        holding.until = Math.min(holding.until, world.earliest() + seconds * 1000L);
        ChangeVisibility change =
                new ChangeVisibility(List.of(new ChangeVisibility.Entry(holding.message.receipt(), seconds)));
        world.call(
                holding.queue,
                change,
                (results, span) -> {
                    boolean inTime = Queues.isFifo(holding.queue.name())
                            || (suspected && late.size() == 1 && span.to() < heldUntil);
                    if (inTime) {
                        late.remove(holding);
                    }
                    if (results.get(0) instanceof EntryResult.Succeeded) {
                        holding.until = inTime ? span.from() + seconds * 1000L : holding.until;
                        inHand.add(holding);
                    }
                },
                () -> {});
    }

    private void delete(Address queue, List<Holding> batch) {
        batch.forEach(holding -> mayBeDeleted(holding.item));
        Delete delete = new Delete(
                batch.stream().map(holding -> holding.message.receipt()).toList());
        world.call(
                queue,
                delete,
                (results, span) -> {
                    for (int i = 0; i < batch.size(); i++) {
                        Holding holding = batch.get(i);
                        boolean held = lastsPast(holding, span.to());
                        boolean succeeded = results.get(i) instanceof EntryResult.Succeeded;
                        require(succeeded || !held, "a lease lasts its time", this, holding.item);
                        // Once its lease is over a message may have moved on, and deleting it here then does nothing.
                        if (succeeded && (held || !moves())) {
                            deletedTicks.putIfAbsent(holding.item, world.tick());
                        }
                    }
                },
                () -> {});
    }

    private void mayBeDeleted(Item item) {
        deletionTried.add(item);
        undeleted.remove(item);
    }

    /** Call it when a purge may just have happened. */
    void mayBePurged() {
        purgeTick = world.tick();
        outlet.excuseAll();
        List.copyOf(undeleted.keySet()).forEach(this::mayBeDeleted);
    }

    /** Returns what to run if a purge that is sent now succeeds. */
    Runnable beforePurge() {
        List<Item> present = List.copyOf(undeleted.keySet());
        return () -> present.forEach(item -> deletedTicks.putIfAbsent(item, world.tick()));
    }

    private boolean moves() {
        return queues.size() > 1;
    }

    private static Copy copyOf(Holding holding) {
        return new Copy(
                holding.message.receipt().queueId(), holding.message.receipt().sequence());
    }

    @Override
    public boolean drain() {
        draining = true;
        boolean empty = true;
        for (Address queue : queues) {
            empty &= world.ask(queue, new QueueCommands.Describe())
                    .orElseThrow()
                    .counts()
                    .equals(new Backlog.Counts(0, 0, 0));
            receive(queue, 10, 60, 0);
        }
        return empty && outlet.isComplete();
    }

    @Override
    public void audit() {
        outlet.audit();
        if (groupOrder != null) {
            groupOrder.audit();
        }
        undeleted.keySet().removeIf(outlet.feed::mayHaveExpired);
        require(undeleted.isEmpty(), "a message stays until it is deleted", this + " has lost " + undeleted.keySet());
    }

    @Override
    public List<?> describe() {
        return queues.stream()
                .map(queue -> List.of(
                        world.ask(queue, new QueueCommands.Describe()).orElseThrow(),
                        world.ask(queue, new MoveCommands.ListRecent())))
                .toList();
    }

    @Override
    public void destroy() {
        queues.forEach(queue -> world.ask(queue, new QueueCommands.Destroy()));
    }

    @Override
    public String toString() {
        return outlet.name;
    }
}
