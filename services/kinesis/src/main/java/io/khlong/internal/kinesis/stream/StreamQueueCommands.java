package io.khlong.internal.kinesis.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kinesis.record.KinesisError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The commands about a stream's queues themselves. A queue's name is unique across streams, so a creation has three
 * steps: {@link Prepare} here, a claim on the name's own machine, and {@link Create} here.
 */
public final class StreamQueueCommands {
    private static final int ID_LENGTH = 17;

    private StreamQueueCommands() {}

    /**
     * A queue that is asked for.
     *
     * @param startTime null unless the type is {@code AT_TIMESTAMP}
     * @param limit how many queues and consumers the stream may have between them
     */
    public record Request(
            String name,
            StartAt.Type startType,
            @Nullable Long startTime,
            StreamQueueDefinition.Settings settings,
            Map<String, String> tags,
            int limit) {
        private DataStream checkedOn(StreamMachine machine) {
            DataStream stream = machine.resource().status() == Status.UPDATING ? machine.resource() : machine.active();
            if (!stream.settings.onDemand()) {
                throw KinesisError.VALIDATION.because("Stream " + Streams.label(stream.address)
                        + " is in PROVISIONED mode. A queue needs a stream in ON_DEMAND mode.");
            }
            if (stream.queues.all().stream()
                    .anyMatch(queue -> queue.definition.name().equals(name))) {
                throw nameInUse(stream.address, name);
            }
            stream.checkRoomForConsumer(limit);
            return stream;
        }

        private Attachments attachments() {
            return Attachments.NONE.retagged(tags, List.of());
        }
    }

    public static Rejection nameInUse(Address stream, String name) {
        return KinesisError.RESOURCE_IN_USE.because(
                "Queue " + name + " under account " + stream.account() + " already exists.");
    }

    /** The id that a queue will have, and the stream's permission to create it. */
    public record Ticket(String id, long epoch) {}

    public record Prepare(Request request) implements Command<StreamMachine, Ticket> {
        @Override
        public Ticket run(StreamMachine machine, Turn turn) {
            StreamQueues queues = request.checkedOn(machine).queues;
            if (queues.creationEpoch == 0) {
                queues.creationEpoch = turn.newId();
            }
            // Lower-case letters and digits, since SDKs check that the id could be part of a host name.
            StringBuilder id = new StringBuilder();
            turn.random()
                    .ints(ID_LENGTH, 0, Character.MAX_RADIX)
                    .forEach(digit -> id.append(Character.forDigit(digit, Character.MAX_RADIX)));
            return new Ticket(id.toString(), queues.creationEpoch);
        }
    }

    /** Replies with nothing if the ticket is no longer good. */
    public record Create(Request request, Ticket ticket)
            implements Command<StreamMachine, Optional<StreamQueueDefinition>> {
        @Override
        public Optional<StreamQueueDefinition> run(StreamMachine machine, Turn turn) {
            DataStream stream = request.checkedOn(machine);
            if (stream.queues.creationEpoch != ticket.epoch) {
                return Optional.empty();
            }
            long now = turn.now();
            long startTime = request.startType == StartAt.Type.LATEST
                    ? now
                    : Math.max(stream.horizon(now), requireNonNullElse(request.startTime, 0L));
            Attachments attachments = request.attachments();
            turn.reserveResident(stream.queues.bytesOfNewQueue() + attachments.footprint());
            StreamQueueDefinition definition = new StreamQueueDefinition(
                    ticket.id,
                    request.name,
                    now,
                    Status.ACTIVE,
                    Machine.NEVER,
                    request.startType,
                    startTime,
                    request.settings,
                    attachments);
            return Optional.of(stream.queues.add(turn, definition).definition);
        }
    }

    /** Replies with whether the queue exists. If it does not, then it never will, so its name is free. */
    public record Verify(String id) implements Command<StreamMachine, Boolean> {
        @Override
        public Boolean run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.resourceIfAny();
            boolean exists = stream != null && stream.queues.find(id) != null;
            if (stream != null && !exists) {
                stream.queues.creationEpoch = 0;
            }
            return exists;
        }
    }

    public record Describe(String id) implements Command<StreamMachine, StreamQueueDefinition> {
        @Override
        public StreamQueueDefinition run(StreamMachine machine, Turn turn) {
            return machine.ownerOf(id).queues.get(id).definition;
        }
    }

    /** A null leaves that setting as it is. */
    public record Update(
            String id,
            @Nullable Integer visibilitySeconds,
            @Nullable Integer maxReceiveCount) implements Command<StreamMachine, StreamQueueDefinition> {
        @Override
        public StreamQueueDefinition run(StreamMachine machine, Turn turn) {
            StreamQueues queues = machine.ownerOf(id).queues;
            StreamQueue queue = queues.get(id);
            StreamQueueDefinition before = queue.definition;
            if (before.status() != Status.ACTIVE) {
                throw KinesisError.RESOURCE_IN_USE.because(
                        "Queue " + before.name() + " is not ACTIVE, instead in state " + before.status());
            }
            queues.begin(
                    turn,
                    queue,
                    before.with(before.settings().with(visibilitySeconds, maxReceiveCount), before.attachments()),
                    Status.UPDATING);
            return queue.definition;
        }
    }

    /** Replies with the queue's name. */
    public record Delete(String id) implements Command<StreamMachine, String> {
        @Override
        public String run(StreamMachine machine, Turn turn) {
            DataStream stream = machine.ownerOf(id);
            StreamQueue queue = stream.queues.get(id);
            if (!stream.enforceQuotas) {
                stream.queues.remove(turn, queue);
            } else if (queue.definition.status() != Status.DELETING) {
                stream.queues.begin(turn, queue, queue.definition, Status.DELETING);
            }
            return queue.definition.name();
        }
    }

    public record Report(
            String id, String name, StreamQueueDefinition.Settings settings, QueueDelivery.Totals totals) {}

    /** Replies with nothing if the stream does not exist. */
    public record GetReports() implements Command<StreamMachine, Optional<List<Report>>> {
        @Override
        public Optional<List<Report>> run(StreamMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny())
                    .map(stream -> stream.queues.all().stream()
                            .map(queue -> new Report(
                                    queue.definition.id(),
                                    queue.definition.name(),
                                    queue.definition.settings(),
                                    queue.delivery.totals()))
                            .toList());
        }
    }
}
