package io.khlong.internal.kinesis.source;

import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.stream.ConsumerName;
import io.khlong.internal.kinesis.stream.DataStream;
import io.khlong.internal.kinesis.stream.ShardLag;
import io.khlong.internal.kinesis.stream.StreamMachine;
import io.khlong.internal.kinesis.stream.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How another service reads a stream shard by shard, keeping a position in each. A position counts a shard's records
 * from zero. The stream's policy applies to the reader, no quota does, and no command here is ever rejected.
 */
public final class ShardSource {

    /** Each may need a read from the store, during which the stream stands still. */
    private static final int MAX_SHARDS_AGED = 16;

    private ShardSource() {}

    public sealed interface Reply {}

    /** The stream or its consumer does not exist, or the stream's policy refuses the reader. */
    public record Refused(String reason) implements Reply {}

    /** The stream that the positions are in has been deleted, and another has its name. */
    public record Replaced() implements Reply {}

    /** {@code start} is the position of its first stored record, and {@code end} the one that its next would get. */
    public record Extent(int index, List<Integer> parents, long start, long end, boolean open) {}

    /** A moment in a stream's history. */
    public record Version(long loadId, long changes) {
        public static final Version NONE = new Version(0, 0);
    }

    /** The shards that have changed, parents first. With {@code whole} they are all that the stream has. */
    public record Changes(long streamId, Version version, boolean whole, List<Extent> shards) implements Reply {}

    /** The stream of a stream's or a consumer's ARN, or null if it is neither. */
    public static @Nullable Address streamOf(String arn) {
        int separator = arn.lastIndexOf(ConsumerName.ARN_SEPARATOR);
        Address owner = separator < 0 ? null : Streams.addressOf(arn.substring(0, separator));
        return owner == null ? Streams.addressOf(arn) : owner;
    }

    public static String shardId(int index) {
        return ShardInfo.idOf(index);
    }

    /** Who reads, and the ARN by which it does: the stream's, or a registered consumer's. */
    public record Reader(Address address, String sourceArn) {
        private @Nullable Reply refusal(StreamMachine machine, Turn turn) {
            DataStream stream = StreamSource.existing(machine);
            if (stream == null) {
                return new Refused("Stream not found: " + sourceArn);
            }
            String denial =
                    machine.access.refusalOf(new Origin(address, null), "kinesis:GetRecords", stream, turn.now());
            if (denial != null) {
                return new Refused(denial);
            }
            return Streams.addressOf(sourceArn) != null || stream.hasConsumerWithArn(sourceArn)
                    ? null
                    : new Refused("Consumer not found: " + sourceArn);
        }
    }

    /** For {@link Turn#watch}: waits until a shard has changed. Since {@link Version#NONE}, all have. */
    public record Await(Reader reader, Version since) implements Command<StreamMachine, Optional<Reply>> {
        @Override
        public Optional<Reply> run(StreamMachine machine, Turn turn) {
            Reply refusal = reader.refusal(machine, turn);
            if (refusal != null) {
                return Optional.of(refusal);
            }
            DataStream stream = machine.resource();
            Version now = new Version(stream.loadId(turn), stream.shards.changes());
            if (now.equals(since)) {
                StreamSource.parkUntilChanged(stream, turn, this);
                return Optional.empty();
            }
            boolean whole = now.loadId != since.loadId || stream.shards.anyExpiredSince(since.changes);
            List<Extent> shards = stream.shards.changedSince(whole ? -1 : since.changes).stream()
                    .map(shard -> new Extent(
                            shard.info().index(),
                            shard.info().parents(),
                            shard.start(),
                            shard.end(),
                            shard.info().isOpen()))
                    .toList();
            return Optional.of(new Changes(stream.id, now, whole, shards));
        }
    }

    /** The records of a shard whose partition keys fall to one of several lanes. */
    public record Lane(int shard, int number, int lanes) {
        private boolean holds(StreamRecord record, long position) {
            return Math.floorMod(
                            record.partitionKey() == null
                                    ? position
                                    : record.partitionKey().hashCode(),
                            lanes)
                    == number;
        }
    }

    /**
     * When a batch is full. A record counts as its data in base64, its key with escapes, and {@code jsonBytesPerRecord}.
     * A single record can be larger than {@code maxJsonBytes}.
     */
    public record Limits(int maxRecords, long maxJsonBytes, int jsonBytesPerRecord) {
        public long jsonBytesOf(StreamRecord record) {
            String key = record.partitionKey();
            return jsonBytesPerRecord + (record.data().length + 2) / 3 * 4L + (key == null ? 0 : 6L * key.length());
        }
    }

    /**
     * A lane's records, with their positions. There may be none.
     *
     * @param start where the read began. It is past the position asked for if records have expired or were too early
     * @param expired whether those records are known to have expired
     * @param next where to go on
     */
    public record Slice(
            List<StreamRecord> records, List<Long> positions, long jsonBytes, long start, boolean expired, long next)
            implements Reply {}

    /** The batch is not full, and its first record arrived too recently. */
    public record Filling(int records, long firstArrivedAt) implements Reply {}

    /** The batch needs more memory than was offered. */
    public record NeedsRoom(long jsonBytes) implements Reply {}

    /**
     * Reads a lane from one position to below another.
     *
     * @param notBefore records that arrived before this time are passed over
     * @param dueIfArrivedBy a batch that is not full is returned only if its first record arrived by this time
     */
    public record Read(
            Reader reader,
            long streamId,
            Lane lane,
            long from,
            long to,
            long notBefore,
            long dueIfArrivedBy,
            Limits limits,
            long roomBytes)
            implements Command<StreamMachine, Reply> {
        @Override
        public Reply run(StreamMachine machine, Turn turn) {
            Reply refusal = reader.refusal(machine, turn);
            if (refusal != null || machine.resource().id != streamId) {
                return refusal == null ? new Replaced() : refusal;
            }
            if (turn.replyAllowance() <= 0) {
                throw turn.giveWay();
            }
            DataStream stream = machine.resource();
            Shard shard = stream.shards.find(lane.shard);
            long horizon = stream.horizon(turn.now());
            long start = shard == null
                    ? to
                    : Math.min(
                            to,
                            shard.read(turn, from, Math.max(horizon, notBefore), 0, 0)
                                    .next());
            if (shard == null || start == to) {
                return new Slice(List.of(), List.of(), 0, to, horizon > notBefore, to);
            }
            // Keys seldom spread evenly, so it looks at more than the lanes would hold if they did.
            long scanned = Math.min(to - start, limits.maxRecords * (2L * lane.lanes - 1));
            Slice slice = sliceOf(
                    shard.read(turn, start, horizon, (int) scanned, limits.maxJsonBytes), start, horizon > notBefore);
            List<StreamRecord> records = slice.records;
            boolean full = records.size() == limits.maxRecords || slice.next < to;
            if (!records.isEmpty() && !full && records.get(0).arrivedAt() > dueIfArrivedBy) {
                return new Filling(records.size(), records.get(0).arrivedAt());
            }
            if (slice.jsonBytes > roomBytes) {
                return new NeedsRoom(slice.jsonBytes);
            }
            turn.replyHolds(slice.jsonBytes);
            stream.shards.traffic.readAsSource(records);
            shard.positions.seen(
                            new ShardLag.Resource(
                                    "trigger", reader.address.name(), lane.lanes == 1 ? null : lane.number),
                            turn.now())
                    .position = slice.next;
            return slice;
        }

        private Slice sliceOf(RecordPage page, long start, boolean expired) {
            List<StreamRecord> records = new ArrayList<>();
            List<Long> positions = new ArrayList<>();
            long bytes = 0;
            long next = start;
            for (StreamRecord record : page.records()) {
                if (lane.holds(record, next)) {
                    long withIt = bytes + limits.jsonBytesOf(record);
                    if (records.size() == limits.maxRecords || (!records.isEmpty() && withIt > limits.maxJsonBytes)) {
                        break;
                    }
                    records.add(record);
                    positions.add(next);
                    bytes = withIt;
                }
                next++;
            }
            return new Slice(records, positions, bytes, start, expired, next);
        }
    }

    /** The records that a reader has yet to finish with, and the age of the oldest. */
    public record Lag(long records, long oldestAgeMillis) implements Reply {}

    /**
     * Measures the lag of a reader that has these positions, by shard, and has not seen the shards from
     * {@code firstUnseenShard} on. The age is that of the shards with the most records left.
     */
    public record Measure(
            Reader reader, long streamId, Map<Integer, Long> positions, int firstUnseenShard, long notBefore)
            implements Command<StreamMachine, Reply> {
        @Override
        public Reply run(StreamMachine machine, Turn turn) {
            Reply refusal = reader.refusal(machine, turn);
            if (refusal != null) {
                return refusal;
            }
            DataStream stream = machine.resource();
            List<Shard> behind = stream.shards.all().stream()
                    .filter(shard -> positionIn(stream, shard) < shard.end())
                    .sorted(Comparator.comparingLong(shard -> positionIn(stream, shard) - shard.end()))
                    .toList();
            long horizon = Math.max(notBefore, stream.horizon(turn.now()));
            long records = 0;
            long age = 0;
            for (int i = 0; i < behind.size(); i++) {
                Shard shard = behind.get(i);
                long position = positionIn(stream, shard);
                if (i < MAX_SHARDS_AGED) {
                    RecordPage nothing = shard.read(turn, position, horizon, 0, 0);
                    position = nothing.next();
                    age = Math.max(age, nothing.millisBehind());
                }
                records += shard.end() - position;
            }
            return new Lag(records, age);
        }

        private long positionIn(DataStream stream, Shard shard) {
            int index = shard.info().index();
            boolean unseen = stream.id != streamId || index >= firstUnseenShard;
            return unseen ? shard.start() : Math.max(shard.start(), positions.getOrDefault(index, shard.end()));
        }
    }
}
