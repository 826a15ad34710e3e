package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tells how far behind its shard each of a consumer's checkpoints is. One that is not of this stream gets no answer. */
public record CheckpointLags(Map<String, String> byShard) implements Command<StreamMachine, List<CheckpointLags.Lag>> {
    /** {@code millis} is the age of the oldest record after the checkpoint. */
    public record Lag(String shardId, long records, long millis) {}

    @Override
    public List<Lag> run(StreamMachine machine, Turn turn) {
        DataStream stream = machine.resource();
        List<Lag> lags = new ArrayList<>();
        byShard.forEach((id, checkpoint) -> {
            Shard shard = stream.shards.find(id);
            long position = shard == null
                    ? -1
                    : checkpoint.equals("TRIM_HORIZON") ? 0 : shard.numbers.positionOf(checkpoint, true);
            if (shard != null && position >= 0) {
                RecordPage page = shard.read(turn, Math.min(position, shard.end()), stream.horizon(turn.now()), 0, 0);
                lags.add(new Lag(id, shard.end() - page.next(), page.millisBehind()));
            }
        });
        return lags;
    }
}
