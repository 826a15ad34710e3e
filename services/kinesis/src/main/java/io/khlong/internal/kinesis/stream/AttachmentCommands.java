package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.record.KinesisError;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The commands about tags and resource policies. With neither a consumer nor a queue, each is about the stream. */
public final class AttachmentCommands {
    private AttachmentCommands() {}

    public record Get(
            @Nullable ConsumerName consumer, @Nullable String queueId) implements Command<StreamMachine, Attachments> {
        @Override
        public Attachments run(StreamMachine machine, Turn turn) {
            return holderOf(machine, consumer, queueId).attachments;
        }
    }

    public record Retag(
            @Nullable ConsumerName consumer, @Nullable String queueId, Map<String, String> added, List<String> removed)
            implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            Holder holder = holderOf(machine, consumer, queueId);
            return holder.attach(turn, holder.attachments.retagged(added, removed));
        }
    }

    /** A null policy deletes the one that there is. */
    public record SetPolicy(
            @Nullable ConsumerName consumer,
            @Nullable String queueId,
            @Nullable String policy) implements Command<StreamMachine, Done> {
        @Override
        public Done run(StreamMachine machine, Turn turn) {
            Holder holder = holderOf(machine, consumer, queueId);
            machine.access.checkSettable(policy);
            if (policy == null && holder.attachments.policy() == null) {
                throw KinesisError.RESOURCE_NOT_FOUND.because(
                        "No resource policy found for resource ARN " + holder.arn + ".");
            }
            return holder.attach(turn, new Attachments(holder.attachments.tags(), policy));
        }
    }

    private record Holder(String arn, Attachments attachments, BiConsumer<Turn, Attachments> store) {
        Done attach(Turn turn, Attachments changed) {
            turn.reserveResident(changed.footprint() - attachments.footprint());
            store.accept(turn, changed);
            return Done.DONE;
        }
    }

    private static Holder holderOf(StreamMachine machine, @Nullable ConsumerName consumer, @Nullable String queueId) {
        if (queueId != null) {
            StreamQueues queues = machine.ownerOf(queueId).queues;
            StreamQueue queue = queues.get(queueId);
            StreamQueueDefinition before = queue.definition;
            return new Holder(
                    StreamQueueArn.of(machine.address, queueId).toString(),
                    before.attachments(),
                    (turn, changed) -> queues.redefine(turn, queue, before.with(before.settings(), changed)));
        }
        DataStream stream = machine.resource();
        if (consumer != null) {
            RegisteredConsumer before = stream.consumers.get(consumer);
            return new Holder(
                    consumer.arn(stream.address),
                    before.attachments(),
                    (turn, changed) -> stream.consumers.put(turn, before.withAttachments(changed)));
        }
        return new Holder(Streams.arn(stream.address), stream.attachments, (turn, changed) -> {
            stream.attachments = changed;
            stream.store(turn);
        });
    }
}
