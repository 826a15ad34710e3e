package io.khlong.internal.kinesis.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.HashKey;
import io.khlong.internal.kinesis.record.HashRange;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.Shards;
import io.khlong.internal.kinesis.shard.UniformScaling;
import org.jspecify.annotations.Nullable;

/** The commands that change a stream's capacity. Each split and merge is in one commit, so no crash can leave a gap. */
public final class Resharding {
    private static final int RESCALINGS_PER_DAY = 10;
    private static final int MODE_SWITCHES_PER_DAY = 2;

    private Resharding() {}

    public record Split(String shardId, HashKey newStart) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = provisioned(machine);
            Shard shard = openShard(stream, shardId);
            HashRange range = shard.info().range();
            if (newStart.compareTo(range.last()) >= 0
                    || newStart.compareTo(range.first()) <= 0
                    || newStart.equals(range.first().plus(1))) {
                throw KinesisError.INVALID_ARGUMENT.because("NewStartingHashKey " + newStart
                        + " used in SplitShard() on shard " + shardId + " in stream " + Streams.label(stream.address)
                        + " is not both greater than one plus the shard's StartingHashKey " + range.first()
                        + " and less than the shard's EndingHashKey " + range.last() + ".");
            }
            makeRoom(stream, turn, 1, 2);
            stream.shards.split(shard, newStart, turn.now());
            stream.resharded(turn);
            return Done.DONE;
        }
    }

    public record Merge(String shardId, String adjacentShardId) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = provisioned(machine);
            Shard shard = openShard(stream, shardId);
            Shard adjacent = openShard(stream, adjacentShardId);
            HashRange one = shard.info().range();
            HashRange other = adjacent.info().range();
            if (!one.isJustBelow(other) && !other.isJustBelow(one)) {
                throw KinesisError.INVALID_ARGUMENT.because(
                        "Shards " + shardId + " and " + adjacentShardId + " in stream " + Streams.label(stream.address)
                                + " are not an adjacent pair of shards eligible for merging");
            }
            makeRoom(stream, turn, -1, 1);
            stream.shards.merge(shard, adjacent, turn.now());
            stream.resharded(turn);
            return Done.DONE;
        }
    }

    /** UpdateShardCount. It replies with the number of open shards before the change. */
    public record Rescale(int target) implements Command<StreamMachine, Integer> {
        @Override
        public Integer run(StreamMachine machine, Turn turn) {
            DataStream stream = provisioned(machine);
            int current = stream.shards.openCount();
            if (target > 2L * current || 2L * target < current) {
                throw KinesisError.INVALID_ARGUMENT.because(
                        "UpdateShardCount cannot scale " + (target > current ? "up over double" : "down below half")
                                + " your current open shard count. Current open shard count: " + current
                                + ". Target shard count: " + target + ".");
            }
            makeRoomToRescale(stream, turn, target);
            if (stream.enforceQuotas) {
                stream.rescalings = stream.rescalings.use(
                        turn.now(), RESCALINGS_PER_DAY, "The shard count of a stream can be updated");
            }
            stream.scaleTo(turn, target);
            stream.resharded(turn);
            return current;
        }
    }

    /**
     * UpdateStreamMode and UpdateStreamWarmThroughput. A null leaves that part as it is. The shards carry over, and
     * there are more of them at once if the warm throughput needs more.
     */
    public record SetCapacity(
            @Nullable Boolean onDemand, @Nullable Integer warmMiBps)
            implements Command<StreamMachine, StreamCommands.Description> {
        @Override
        public StreamCommands.Description run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.active();
            StreamSettings before = stream.settings;
            boolean nowOnDemand = requireNonNullElse(onDemand, before.onDemand());
            int warm = requireNonNullElse(warmMiBps, nowOnDemand ? before.warmMiBps() : 0);
            StreamSettings after = before.withCapacity(nowOnDemand, warm).checked();
            if (!nowOnDemand) {
                stream.checkNoQueues("make it PROVISIONED");
            }
            boolean grows = warm > stream.shards.openCount();
            if (grows) {
                makeRoomToRescale(stream, turn, warm);
            }
            if (stream.enforceQuotas && nowOnDemand != before.onDemand()) {
                stream.modeSwitches = stream.modeSwitches.use(
                        turn.now(), MODE_SWITCHES_PER_DAY, "The mode of a stream can be switched");
            }
            if (grows) {
                stream.scaleTo(turn, warm);
                stream.resharded(turn);
            }
            if (!after.equals(before)) {
                stream.configure(turn, after);
            }
            return StreamCommands.Description.of(stream);
        }
    }

    static Rejection tooManyShards() {
        return KinesisError.LIMIT_EXCEEDED.because("A stream can have at most " + Shards.MAX_OPEN + " open shards, and "
                + Shards.MAX_RETAINED + " counting the closed ones that have not expired.");
    }

    private static void makeRoomToRescale(DataStream stream, Turn turn, int target) {
        if (target > Shards.MAX_OPEN) {
            throw tooManyShards();
        }
        makeRoom(stream, turn, target - stream.shards.openCount(), UniformScaling.mostNewShards(stream.shards, target));
    }

    private static void makeRoom(DataStream stream, Turn turn, int moreOpen, int moreRetained) {
        if (!stream.shards.hasRoomFor(moreOpen, moreRetained)) {
            throw tooManyShards();
        }
        turn.reserveResident(moreRetained * stream.bytesPerShard());
    }

    private static DataStream provisioned(StreamMachine machine) {
        DataStream stream = machine.active();
        if (stream.settings.onDemand()) {
            throw KinesisError.VALIDATION.because(
                    "Request is invalid. Stream " + Streams.label(stream.address) + " is in On-Demand mode.");
        }
        return stream;
    }

    private static Shard openShard(DataStream stream, String shardId) {
        Shard shard = stream.shard(shardId);
        if (!shard.info().isOpen()) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    "Shard " + shardId + " in stream " + Streams.label(stream.address)
                            + " has already been merged or split, and thus is not eligible for merging or splitting.");
        }
        return shard;
    }
}
