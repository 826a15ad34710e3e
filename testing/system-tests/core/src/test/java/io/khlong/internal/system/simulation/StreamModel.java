package io.khlong.internal.system.simulation;

import static io.khlong.internal.system.simulation.World.require;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.source.StreamSource;
import io.khlong.internal.kinesis.stream.ListShards;
import io.khlong.internal.kinesis.stream.Polling;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.Resharding;
import io.khlong.internal.kinesis.stream.StartAt;
import io.khlong.internal.kinesis.stream.StreamCommands;
import io.khlong.internal.kinesis.stream.StreamSettings;
import io.khlong.internal.kinesis.stream.Streams;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A stream that is written, resharded, and read in the order of its shards' lineage. A second one has a queue. */
final class StreamModel implements Actor {
    private static final ListShards ALL_SHARDS =
            new ListShards(ListShards.Filter.FROM_TRIM_HORIZON, 0, "", Integer.MAX_VALUE);

    final Address address = Streams.address(World.ACCOUNT, World.REGION, "stream");
    final Feed feed;

    private final World world;
    private final Reader reader;
    private final Reader lateReader;
    private final Map<Item, Put.Placement> placements = new LinkedHashMap<>();
    private final ShardProbe probe;
    private final long createdAt;

    /** It has enough shards to stage its records, and too many to be rescaled on a small heap. */
    private final boolean wide;

    private final StreamQueueModel queued;

    StreamModel(World world) {
        this.world = world;
        this.wide = world.chance(2);
        this.createdAt = world.earliest();
        this.feed = new Feed(world, Retention.from(world, Duration.ofDays(1)), false);
        this.probe = new ShardProbe(world, address, feed, placements);
        this.reader = new Reader("the stream");
        this.lateReader = new Reader("the stream, read again");
        world.ask(
                address,
                new StreamCommands.Create(StreamSettings.DEFAULTS, wide ? 48 : 1 + world.random.nextInt(3), Map.of()));
        this.queued = new StreamQueueModel(world);
    }

    @Override
    public void act() {
        queued.act();
        if (world.chance(40)) {
            world.call(address, ALL_SHARDS, (page, span) -> reshard(page), () -> {});
        } else if (world.chance(30)) {
            Duration period = feed.retention.either(world);
            world.attempt(
                    address,
                    new StreamCommands.SetRetention((int) period.toHours(), period.equals(feed.retention.longest())));
        } else if (world.chance(5)) {
            probe.read();
        } else if (world.chance(3)) {
            reader.read(1 + world.random.nextInt(40));
        } else {
            put();
        }
    }

    private void put() {
        List<Item> batch = feed.nextBatch();
        List<Put.Entry> entries = batch.stream()
                .map(item -> Put.Entry.of(item.lane, null, item.body()))
                .toList();
        world.call(
                address,
                new Put(entries, true, null, false),
                (result, span) -> {
                    feed.accept(batch, span);
                    IntStream.range(0, batch.size())
                            .forEach(i -> placements.put(
                                    batch.get(i), result.placements().get(i)));
                },
                () -> {});
    }

    private void reshard(ListShards.Page page) {
        List<ShardInfo> open = page.items().stream()
                .map(ListShards.Item::info)
                .filter(ShardInfo::isOpen)
                .sorted(Comparator.comparing(shard -> shard.range().first()))
                .toList();
        int at = world.random.nextInt(open.size());
        ShardInfo shard = open.get(at);
        world.attempt(
                address,
                switch (world.random.nextInt(wide ? 2 : 3)) {
                    case 0 -> new Resharding.Split(shard.id(), shard.range().middle());
                    case 1 ->
                        new Resharding.Merge(
                                shard.id(), open.get(Math.max(0, at - 1)).id());
                    default -> new Resharding.Rescale(1 + world.random.nextInt(4));
                });
    }

    @Override
    public boolean drain() {
        reader.read(Polling.MAX_RECORDS);
        return queued.drain() && reader.outlet.isComplete();
    }

    @Override
    public void audit() {
        queued.audit();
        int shards = world.ask(address, ALL_SHARDS).items().size();
        for (int generation = 0; generation < shards; generation++) {
            lateReader.read(Polling.MAX_RECORDS);
            world.awaitReplies();
        }
        reader.outlet.audit();
        lateReader.outlet.auditAgainst(reader.outlet);
        placements.forEach((item, placement) -> Stream.of(reader, lateReader)
                .map(each -> each.outlet.copyOf(item))
                .filter(Objects::nonNull)
                .forEach(number -> require(
                        number.equals(placement.sequenceNumber()),
                        "a record has the number that its put was given",
                        item)));
    }

    @Override
    public List<?> describe() {
        return List.of(
                world.ask(address, ALL_SHARDS),
                world.ask(address, new StreamSource.Latest()).orElseThrow(),
                queued.describe());
    }

    @Override
    public void destroy() {
        queued.destroy();
        world.ask(address, new StreamCommands.Destroy(true));
    }

    private final class Reader {
        final Outlet outlet;
        private final Map<Integer, String> lastNumbers = new HashMap<>();
        private final Set<Integer> busy = new HashSet<>();
        private final Set<Integer> finished = new HashSet<>();

        Reader(String name) {
            outlet = new Outlet(name, feed, Outlet.Order.BY_LANE);
        }

        /** A page of each shard whose parents have been read to their end, or have expired. */
        void read(int limit) {
            world.call(
                    address,
                    ALL_SHARDS,
                    (page, span) -> {
                        List<Integer> unfinished = page.items().stream()
                                .map(shard -> shard.info().index())
                                .filter(index -> !finished.contains(index))
                                .toList();
                        for (ListShards.Item shard : page.items()) {
                            int index = shard.info().index();
                            if (!finished.contains(index)
                                    && Collections.disjoint(
                                            unfinished, shard.info().parents())
                                    && busy.add(index)) {
                                read(index, limit);
                            }
                        }
                    },
                    () -> {});
        }

        private void read(int shard, int limit) {
            String last = lastNumbers.get(shard);
            StartAt start = new StartAt(
                    last == null ? StartAt.Type.TRIM_HORIZON : StartAt.Type.AFTER_SEQUENCE_NUMBER, last, null);
            Runnable giveUp = () -> busy.remove(shard);
            // A shard that has gone too soon leaves the outlet short.
            Consumer<Rejection> onRejection = rejection -> {
                require(
                        rejection.reason() == KinesisError.EXPIRED_ITERATOR
                                || (rejection.reason() == KinesisError.RESOURCE_NOT_FOUND
                                        && feed.retention.mayHaveEnded(createdAt, world.latestEver())),
                        "an iterator stays good",
                        rejection.getMessage());
                giveUp.run();
            };
            world.call(
                    address,
                    new Polling.Open(ShardInfo.idOf(shard), start, false),
                    (cursor, opened) -> world.call(
                            address,
                            new Polling.Poll(cursor, limit, Polling.MAX_BYTES, false),
                            (polled, span) -> take(shard, polled.page(), span),
                            giveUp,
                            onRejection),
                    giveUp,
                    onRejection);
        }

        private void take(int shard, RecordPage page, World.Span span) {
            for (StreamRecord record : page.records()) {
                String last = lastNumbers.put(shard, record.sequenceNumber());
                require(
                        last == null || new BigInteger(last).compareTo(new BigInteger(record.sequenceNumber())) < 0,
                        "sequence numbers rise",
                        record.sequenceNumber());
                outlet.arrived(feed.itemIn(record.data()), record.sequenceNumber(), span.to());
            }
            if (page.endsShard()) {
                finished.add(shard);
            }
            busy.remove(shard);
        }
    }
}
