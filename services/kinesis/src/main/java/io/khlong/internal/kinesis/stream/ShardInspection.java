package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.StreamRecord;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.ShardInfo;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a stream's shards and records to people. Nothing here counts against a quota or as traffic. */
public final class ShardInspection {
    private static final long MAX_BYTES = 1 << 20;

    private ShardInspection() {}

    /** {@code written} counts every record that the shard has ever taken. */
    public record Load(ShardInfo info, long written, StreamTraffic.Totals traffic, long bytes) {}

    /** {@code next} is the index at which to go on, or null after the last shard. */
    public record Loads(List<Load> shards, @Nullable Integer next) {}

    /** Open and closed shards, from an index on. */
    public record ListLoads(int from, int limit) implements Command<StreamMachine, Loads> {
        @Override
        public Loads run(StreamMachine machine, Turn turn) {
            List<Load> loads = new ArrayList<>();
            for (Shard shard : machine.resource().shards.from(from)) {
                if (loads.size() == limit) {
                    return new Loads(loads, shard.info().index());
                }
                loads.add(new Load(shard.info(), shard.end(), shard.traffic.totals(turn.now()), shard.storedBytes()));
            }
            return new Loads(loads, null);
        }
    }

    /** {@code next} is the position from which to go on. Going back, it is null after the oldest record. */
    public record Records(
            List<StreamRecord> records, @Nullable Long next) {}

    /** The records from a position on, oldest first, leaving out those that arrived before a time. */
    public record ReadOn(String shardId, long from, long since, int limit) implements Command<StreamMachine, Records> {
        @Override
        public Records run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource();
            Shard shard = stream.shard(shardId);
            long horizon = stream.horizon(turn.now());
            long start = Math.min(from, shard.end());
            long position = since > horizon ? Math.max(start, shard.seek(turn, since)) : start;
            RecordPage page = shard.read(turn, position, horizon, limit, MAX_BYTES);
            turn.replyHolds(page.bytes());
            return new Records(page.records(), page.next());
        }
    }

    /** The latest records before a position, newest first. */
    public record Peek(String shardId, long before, int limit) implements Command<StreamMachine, Records> {

        @Override
        public Records run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource();
            Shard shard = stream.shard(shardId);
            long horizon = stream.horizon(turn.now());
            long oldest = shard.seek(turn, horizon);
            long position = Math.min(before, shard.end());
            List<StreamRecord> records = new ArrayList<>();
            for (long bytes = 0; position > oldest && records.size() < limit && bytes < MAX_BYTES; ) {
                RecordPage page = shard.read(turn, --position, horizon, 1, MAX_BYTES);
                records.addAll(page.records());
                bytes += page.bytes();
            }
            return new Records(records, position > oldest ? position : null);
        }
    }
}
