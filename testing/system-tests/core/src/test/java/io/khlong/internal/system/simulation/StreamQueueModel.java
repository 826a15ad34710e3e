package io.khlong.internal.system.simulation;

import static io.khlong.internal.system.simulation.World.require;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.queue.LeasedRecord;
import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.QueueRecordCommands;
import io.khlong.internal.kinesis.stream.QueueRecordCommands.Action;
import io.khlong.internal.kinesis.stream.Resharding;
import io.khlong.internal.kinesis.stream.StartAt;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamQueueCommands;
import io.khlong.internal.kinesis.stream.StreamQueueDefinition;
import io.khlong.internal.kinesis.stream.StreamSettings;
import io.khlong.internal.kinesis.stream.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * An on-demand stream that grows, and a queue on it whose consumers acknowledge, give back, restore or forget what they
 * get. A record counts as delivered only once it is acknowledged, so whatever is forgotten has to come again.
 */
final class StreamQueueModel implements Actor {
    private static final int VISIBILITY_SECONDS = 20;
    private static final int MAX_RECEIVES = 2;
    private static final int MOST_SHARDS = 9;
    private static final List<Long> EMPTY = List.of(0L, 0L, 0L, 0L);

    private final Address address = Streams.address(World.ACCOUNT, World.REGION, "queued");
    private final World world;
    private final Feed feed;
    private final Outlet outlet;
    private final String queueId;
    private final Map<Item, String> recordIds = new HashMap<>();

    /** The leases that were left to run out. */
    private final Map<Item, List<World.Span>> forgotten = new HashMap<>();

    /** The tick by which an acknowledgement had certainly taken effect. */
    private final Map<Item, Long> acknowledgedBy = new HashMap<>();

    private int warmMiBps = 4;
    private boolean looksEmpty;

    StreamQueueModel(World world) {
        this.world = world;
        this.feed = new Feed(world, Retention.from(world, Duration.ofDays(1)), false);
        this.outlet = new Outlet("the stream's queue", feed, Outlet.Order.NONE);
        world.ask(address, new StreamCommands.Create(StreamSettings.DEFAULTS.withCapacity(true, 0), 4, Map.of()));
        StreamQueueCommands.Request request = new StreamQueueCommands.Request(
                "workers",
                world.oneOf(List.of(StartAt.Type.LATEST, StartAt.Type.TRIM_HORIZON)),
                null,
                new StreamQueueDefinition.Settings(VISIBILITY_SECONDS, MAX_RECEIVES),
                Map.of(),
                1);
        StreamQueueCommands.Ticket ticket = world.ask(address, new StreamQueueCommands.Prepare(request));
        queueId = world.ask(address, new StreamQueueCommands.Create(request, ticket))
                .orElseThrow()
                .id();
    }

    @Override
    public void act() {
        if (world.chance(40)) {
            world.attempt(address, new Resharding.SetCapacity(null, Math.min(++warmMiBps, MOST_SHARDS)));
        } else if (world.chance(30)) {
            Duration period = feed.retention.either(world);
            world.attempt(
                    address,
                    new StreamCommands.SetRetention((int) period.toHours(), period.equals(feed.retention.longest())));
        } else if (world.chance(2)) {
            receive(world.chance(4), 1 + world.random.nextInt(10), false);
        } else {
            List<Item> batch = feed.nextBatch();
            List<Put.Entry> entries = batch.stream()
                    .map(item -> Put.Entry.of(item.lane, null, item.body()))
                    .toList();
            world.call(
                    address, new Put(entries, true, null, false), (result, span) -> feed.accept(batch, span), () -> {});
        }
    }

    private void receive(boolean deadLetters, int limit, boolean draining) {
        long startedAt = world.tick();
        long waitMillis = !draining && world.chance(4) ? 1_000 : 0;
        world.call(
                address,
                new QueueRecordCommands.Receive(queueId, deadLetters, limit, waitMillis, null, 100_000, 0),
                (records, span) -> {
                    require(records.size() <= limit, "a receive keeps to its limit");
                    for (LeasedRecord record : records) {
                        Item item = feed.itemIn(record.record().data());
                        judge(item, record, deadLetters, startedAt, span);
                        answer(item, record, deadLetters, draining ? 0 : world.random.nextInt(4), span);
                    }
                },
                () -> {});
    }

    private void judge(Item item, LeasedRecord record, boolean deadLetter, long startedAt, World.Span span) {
        String id = record.record().sequenceNumber();
        require(recordIds.computeIfAbsent(item, first -> id).equals(id), "a record keeps its id", item);
        require(acknowledgedBy.getOrDefault(item, Long.MAX_VALUE) > startedAt, "an acknowledged record is gone", item);
        require(!feed.retention.hasEnded(item.acceptedBy, span.from()), "a queue's record expires", item);
        require(deadLetter == record.receiveCount() > MAX_RECEIVES, "a used-up record is a dead letter", item);
        for (World.Span other : forgotten.getOrDefault(item, List.of())) {
            long furthestApart = Math.max(span.to() - other.from(), other.to() - span.from());
            // A lease that began before the forgotten one may have been given back, and its reply have come late.
            require(
                    furthestApart >= VISIBILITY_SECONDS * 1000L || span.from() <= other.to(),
                    "a record in flight is hidden",
                    item);
        }
        world.count(deadLetter ? "Kinesis dead letters received" : "Kinesis queue records received");
    }

    private void answer(Item item, LeasedRecord record, boolean deadLetter, int choice, World.Span leased) {
        Function<Action, QueueRecordCommands.Batch> batch = action -> new QueueRecordCommands.Batch(
                queueId, deadLetter, action, List.of(new QueueRecordCommands.Entry(record.receipt(), 0)));
        switch (choice) {
            case 0 -> {
                outlet.arrived(item, record.record().sequenceNumber(), leased.to());
                world.call(
                        address,
                        batch.apply(Action.ACKNOWLEDGE),
                        (failures, span) -> {
                            if (span.to() - leased.from() < VISIBILITY_SECONDS * 1000L) {
                                acknowledgedBy.put(item, world.tick());
                            }
                        },
                        () -> {});
            }
            case 1 -> world.attempt(address, batch.apply(Action.CHANGE_VISIBILITY));
            case 2 -> world.attempt(address, batch.apply(deadLetter ? Action.RESTORE : Action.CHANGE_VISIBILITY));
            default ->
                forgotten.computeIfAbsent(item, first -> new ArrayList<>()).add(leased);
        }
    }

    @Override
    public boolean drain() {
        for (int i = 0; i < 4; i++) {
            receive(i == 0, 10, true);
        }
        world.call(
                address,
                new StreamQueueCommands.GetReports(),
                (reports, span) -> looksEmpty = countsIn(reports).equals(EMPTY),
                () -> {});
        return outlet.isComplete() && looksEmpty;
    }

    @Override
    public void audit() {
        outlet.audit();
        require(counts().equals(EMPTY), "a drained queue is empty", counts());
    }

    @Override
    public List<?> describe() {
        return List.of(world.ask(address, new StreamQueueCommands.Describe(queueId)), counts());
    }

    private List<Long> counts() {
        return countsIn(world.ask(address, new StreamQueueCommands.GetReports()));
    }

    private static List<Long> countsIn(Optional<List<StreamQueueCommands.Report>> reports) {
        QueueDelivery.Totals totals = reports.orElseThrow().get(0).totals();
        return List.of(
                totals.records().visible(),
                totals.records().inFlight(),
                totals.deadLetters().visible(),
                totals.deadLetters().inFlight());
    }

    @Override
    public void destroy() {
        world.ask(address, new StreamQueueCommands.Delete(queueId));
        world.ask(address, new StreamCommands.Destroy(true));
    }
}
