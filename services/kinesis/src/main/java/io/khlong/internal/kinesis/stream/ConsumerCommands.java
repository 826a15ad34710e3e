package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.KinesisError;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The commands about a stream's enhanced fan-out consumers. */
public final class ConsumerCommands {
    private ConsumerCommands() {}

    /** The limit is how many consumers the stream may have. */
    public record Register(String name, Map<String, String> tags, int limit)
            implements Command<StreamMachine, RegisteredConsumer> {
        @Override
        public RegisteredConsumer run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource().status() == Status.UPDATING ? machine.resource() : machine.active();
            Attachments attachments = Attachments.NONE.retagged(tags, List.of());
            if (stream.consumers.has(name)) {
                throw KinesisError.RESOURCE_IN_USE.because(
                        "Consumer " + name + " of stream " + Streams.label(stream.address) + " already exists.");
            }
            stream.checkRoomForConsumer(limit);
            RegisteredConsumer consumer =
                    new RegisteredConsumer(name, turn.now(), Status.ACTIVE, Machine.NEVER, attachments);
            if (stream.enforceQuotas) {
                consumer = consumer.withStatus(Status.CREATING, turn.now() + Status.TRANSITION_MILLIS);
            }
            turn.reserveResident(consumer.footprint());
            stream.consumers.put(turn, consumer);
            return consumer;
        }
    }

    public record Deregister(ConsumerName name) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource();
            RegisteredConsumer consumer = stream.consumers.get(name);
            stream.subscriptions.endAllOf(consumer.exactName());
            if (!stream.enforceQuotas) {
                stream.consumers.remove(turn, consumer.name());
            } else if (consumer.status() != Status.DELETING) {
                stream.consumers.put(turn, consumer.withStatus(Status.DELETING, turn.now() + Status.TRANSITION_MILLIS));
            }
            return Done.DONE;
        }
    }

    public record Describe(ConsumerName name) implements Command<StreamMachine, RegisteredConsumer> {
        @Override
        public RegisteredConsumer run(StreamMachine machine, Turn turn) {
            return machine.resource().consumers.get(name);
        }
    }

    public record Page(long streamCreatedAt, List<RegisteredConsumer> consumers, boolean hasMore) {}

    public record ListAfter(String name, int limit) implements Command<StreamMachine, Page> {
        @Override
        public Page run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resource();
            Collection<RegisteredConsumer> rest = stream.consumers.after(name);
            return new Page(stream.createdAt, rest.stream().limit(limit).toList(), rest.size() > limit);
        }
    }
}
