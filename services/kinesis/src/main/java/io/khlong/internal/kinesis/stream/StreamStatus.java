package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.shard.StreamTraffic;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream's size and traffic. Its queues and number prefix are null if a node of an earlier release answered. */
public record StreamStatus(
        Status status,
        boolean onDemand,
        int openShards,
        List<String> consumers,
        StreamTraffic.Totals traffic,
        @Nullable List<String> queues,
        long bytes,
        @Nullable String numberPrefix) {
    /** Replies with nothing if the stream does not exist. */
    public record Get() implements Command<StreamMachine, Optional<StreamStatus>> {
        @Override
        public Optional<StreamStatus> run(StreamMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny())
                    .map(stream -> new StreamStatus(
                            stream.status(),
                            stream.settings.onDemand(),
                            stream.shards.openCount(),
                            stream.consumers.names(),
                            stream.shards.traffic.totals(turn.now()),
                            stream.queues.all().stream()
                                    .map(queue -> queue.definition.name())
                                    .toList(),
                            machine.storedBytes(),
                            stream.shards.numberPrefix()));
        }
    }
}
