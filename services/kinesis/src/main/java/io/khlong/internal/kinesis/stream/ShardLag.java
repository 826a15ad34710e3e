package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kit.RecentReaders;
import io.khlong.internal.wire.client.ClientIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far one reader is behind in one shard.
 *
 * @param type polling, fanOut, queue, trigger or firehose
 * @param name null for one that polls, which has the key, address and user agent instead
 * @param lane which of a trigger's, if it has several
 * @param records how many it has yet to read
 * @param age of the oldest of those, in milliseconds
 * @param lastReadAt null for a queue, and for a consumer that has not been seen in the shard
 */
public record ShardLag(
        String shardId,
        String type,
        @Nullable String name,
        @Nullable Integer lane,
        @Nullable String keyId,
        @Nullable String address,
        @Nullable String userAgent,
        long records,
        long age,
        @Nullable Long lastReadAt) {
    /** A reader that is not registered may have moved to another shard or host, and so is shown only this long. */
    private static final long SHOWN_MILLIS = Duration.ofHours(1).toMillis();

    /** Each may need a read from the store, during which the stream stands still. */
    private static final int AGES_PER_PAGE = 32;

    private static final int ROWS_PER_PAGE = 500;

    /** A reader inside the server, as a shard remembers it. */
    public record Resource(
            String type, String name, @Nullable Integer lane) {}

    /** {@code next} is the index of the shard at which to go on, or null after the last. */
    public record Page(
            long now, List<ShardLag> readers, @Nullable Integer next) {}

    /** The readers of the shards from an index on. One that has finished a closed shard is left out. */
    public record ListFrom(int from) implements Command<StreamMachine, Page> {
        @Override
        public Page run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource();
            List<ShardLag> rows = new ArrayList<>();
            int aged = 0;
            Map<ConsumerName, BitSet> reached = reachedBy(stream);
            for (Shard shard : stream.shards.from(from)) {
                if (aged >= AGES_PER_PAGE || rows.size() >= ROWS_PER_PAGE) {
                    return new Page(turn.now(), rows, shard.info().index());
                }
                for (Place place : placesIn(stream, shard, reached, turn.now())) {
                    RecordPage nothing = shard.read(turn, place.position, stream.horizon(turn.now()), 0, 0);
                    aged += place.position < shard.end() ? 1 : 0;
                    if (shard.info().isOpen() || nothing.next() < shard.end()) {
                        rows.add(place.lagIn(shard, nothing));
                    }
                }
            }
            return new Page(turn.now(), rows, null);
        }
    }

    /** What a registered consumer has yet to read. */
    public record OfConsumer(String name, long records) {}

    /** Replies with nothing unless the stream has consumers. It reads nothing. */
    public record SumByConsumer() implements Command<StreamMachine, Optional<List<OfConsumer>>> {
        @Override
        public Optional<List<OfConsumer>> run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resourceIfAny();
            if (stream == null || stream.consumers.count() == 0) {
                return Optional.empty();
            }
            Map<String, Long> sums = new TreeMap<>();
            Map<ConsumerName, BitSet> reached = reachedBy(stream);
            for (Shard shard : stream.shards.all()) {
                for (Place place : placesIn(stream, shard, reached, turn.now())) {
                    if (place.who instanceof ConsumerName consumer) {
                        sums.merge(consumer.name(), shard.end() - Math.max(place.position, shard.start()), Long::sum);
                    }
                }
            }
            return Optional.of(sums.entrySet().stream()
                    .map(sum -> new OfConsumer(sum.getKey(), sum.getValue()))
                    .toList());
        }
    }

    private record Place(
            Object who, long position, @Nullable Long readAt) {
        ShardLag lagIn(Shard shard, RecordPage nothing) {
            long records = shard.end() - nothing.next();
            long age = nothing.millisBehind();
            if (who instanceof ClientIdentity client) {
                return new ShardLag(
                        shard.id,
                        "polling",
                        null,
                        null,
                        client.keyId(),
                        client.address(),
                        client.userAgent(),
                        records,
                        age,
                        readAt);
            }
            Resource reader = who instanceof ConsumerName consumer
                    ? new Resource("fanOut", consumer.name(), null)
                    : (Resource) who;
            return new ShardLag(
                    shard.id, reader.type, reader.name, reader.lane, null, null, null, records, age, readAt);
        }
    }

    /** For each registered consumer, the shards in which it has been seen, and their ancestors, which it has left behind. */
    private static Map<ConsumerName, BitSet> reachedBy(DataStream stream) {
        Map<ConsumerName, BitSet> reached = new LinkedHashMap<>();
        stream.consumers.after("").forEach(consumer -> reached.put(consumer.exactName(), new BitSet()));
        List<Shard> newestFirst = new ArrayList<>();
        if (!reached.isEmpty()) {
            stream.shards.all().forEach(newestFirst::add);
        }
        Collections.reverse(newestFirst);
        for (Shard shard : newestFirst) {
            for (RecentReaders.Entry entry : shard.positions.all()) {
                BitSet shards = entry.who instanceof ConsumerName consumer ? reached.get(consumer) : null;
                if (shards != null) {
                    shards.set(shard.info().index());
                }
            }
            for (BitSet shards : reached.values()) {
                if (shards.get(shard.info().index())) {
                    shard.info().parents().forEach(shards::set);
                }
            }
        }
        return reached;
    }

    private static List<Place> placesIn(DataStream stream, Shard shard, Map<ConsumerName, BitSet> reached, long now) {
        List<Place> places = new ArrayList<>();
        // Places are not stored. Where one is not known all the records count, so that a restart cannot clear an alert.
        reached.forEach((consumer, shards) -> {
            if (!shards.get(shard.info().index())) {
                places.add(new Place(consumer, shard.start(), null));
            }
        });
        for (RecentReaders.Entry entry : shard.positions.all()) {
            boolean shown = entry.who instanceof ConsumerName consumer
                    ? stream.consumers.hasExactly(consumer)
                    : now - entry.lastSeenAt() <= SHOWN_MILLIS;
            if (shown) {
                places.add(new Place(entry.who, entry.position, entry.lastSeenAt()));
            }
        }
        for (StreamQueue queue : stream.queues.all()) {
            places.add(new Place(
                    new Resource("queue", queue.definition.name(), null), queue.delivery.positionIn(shard), null));
        }
        return places;
    }
}
