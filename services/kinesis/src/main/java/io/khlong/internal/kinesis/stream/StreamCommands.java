package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.Shards;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands about a stream itself and its settings. */
public final class StreamCommands {
    private static final int ON_DEMAND_SHARDS = 4;

    private StreamCommands() {}

    /** The shards that an on-demand stream starts with: each is rated for one MiB a second. */
    public static int shardsFor(int warmMiBps) {
        return Math.max(ON_DEMAND_SHARDS, warmMiBps);
    }

    public record Create(StreamSettings settings, int shardCount, Map<String, String> tags)
            implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            if (shardCount > Shards.MAX_OPEN) {
                throw Resharding.tooManyShards();
            }
            machine.create(turn, settings.checked(), Attachments.NONE.retagged(tags, List.of()), shardCount);
            return Done.DONE;
        }
    }

    public record Destroy(boolean withConsumers) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            if (machine.resource().status() == Status.DELETING) {
                return Done.DONE;
            }
            machine.active().checkNoQueues("delete it");
            if (machine.resource().consumers.count() > 0 && !withConsumers) {
                throw KinesisError.RESOURCE_IN_USE.because("Stream " + Streams.label(machine.address)
                        + " has registered consumers. Deregister them, or set EnforceConsumerDeletion.");
            }
            machine.delete(turn);
            return Done.DONE;
        }

        @Override
        public Done runSetAside(SetAside stream, Turn turn) {
            return stream.erase(turn);
        }
    }

    public record Description(
            long createdAt, Status status, StreamSettings settings, int openShards, int consumers, int queues) {
        static Description of(DataStream stream) {
            return new Description(
                    stream.createdAt,
                    stream.status(),
                    stream.settings,
                    stream.openShards(),
                    stream.consumers.count(),
                    stream.queues.count());
        }
    }

    public record Describe() implements Command<StreamMachine, Description> {
        @Override
        public Description run(StreamMachine machine, Turn turn) {
            return Description.of(machine.resource());
        }
    }

    /** Asking for the period that the stream already has succeeds: Terraform does so after every create. */
    public record SetRetention(int hours, boolean increase) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            if (hours < StreamSettings.MIN_RETENTION_HOURS || hours > StreamSettings.MAX_RETENTION_HOURS) {
                String bound = hours < StreamSettings.MIN_RETENTION_HOURS
                        ? "Minimum allowed retention period is " + StreamSettings.MIN_RETENTION_HOURS
                        : "Maximum allowed retention period is " + StreamSettings.MAX_RETENTION_HOURS;
                throw KinesisError.INVALID_ARGUMENT.because(
                        bound + " hours. Requested retention period (" + hours + " hours) is out of range.");
            }
            DataStream stream = machine.active();
            int current = stream.settings.retentionHours();
            if (increase ? hours < current : hours > current) {
                throw KinesisError.INVALID_ARGUMENT.because("Requested retention period (" + hours
                        + " hours) for stream " + machine.address.name() + " can not be "
                        + (increase ? "shorter" : "longer") + " than existing retention period (" + current
                        + " hours). Use " + (increase ? "Decrease" : "Increase") + "StreamRetentionPeriod.");
            }
            return configure(stream, turn, stream.settings.withRetentionHours(hours));
        }
    }

    public record SetMaxRecordSize(int kibibytes) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.active();
            return configure(stream, turn, stream.settings.withMaxRecordKiB(kibibytes));
        }
    }

    public record SetDistribution(boolean spreadEvenly) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.active();
            return configure(
                    stream, turn, stream.settings.withSpreadEvenly(spreadEvenly).checked());
        }
    }

    /** A null key turns encryption off. */
    public record SetEncryption(@Nullable String keyId) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.active();
            return configure(stream, turn, stream.settings.withKeyId(keyId));
        }
    }

    public record MetricsChange(List<String> before, List<String> after) {}

    public record SetMetrics(List<String> metrics, boolean enabled) implements Command<StreamMachine, MetricsChange> {
        @Override
        public MetricsChange run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.active();
            List<String> before = stream.settings.metrics();
            Set<String> after = new LinkedHashSet<>(before);
            metrics.forEach(enabled ? after::add : after::remove);
            configure(stream, turn, stream.settings.withMetrics(List.copyOf(after)));
            return new MetricsChange(before, List.copyOf(after));
        }
    }

    private static Done configure(DataStream stream, Turn turn, StreamSettings settings) {
        if (!settings.equals(stream.settings)) {
            stream.configure(turn, settings);
        }
        return Done.DONE;
    }
}
