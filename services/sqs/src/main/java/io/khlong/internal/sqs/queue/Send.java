package io.khlong.internal.sqs.queue;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.Deduplication;
import io.khlong.internal.sqs.message.EntryResult;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.SqsError;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** SendMessage and SendMessageBatch. */
public record Send(List<Entry> entries, boolean batch)
        implements Command<QueueMachine, List<EntryResult<Send.Accepted>>> {
    public record Entry(MessageContent content, @Nullable Integer delaySeconds) {}

    /** A duplicate has been dropped, and has the original's id and sequence. */
    public record Accepted(UUID id, long sequence, boolean duplicate) {}

    @Override
    public List<EntryResult<Accepted>> run(QueueMachine machine, Turn turn) {
        Queue queue = machine.resource();
        turn.requireSpace();
        Intake intake = new Intake(queue, turn);
        List<MessageContent> contents = identified(intake);
        intake.lookForDuplicates(contents);
        queue.throttle(FifoQuota.Action.SEND, turn);

        List<EntryResult<Accepted>> results = new ArrayList<>(entries.size());
        for (int i = 0; i < entries.size(); i++) {
            MessageContent content = contents.get(i);
            Integer delaySeconds = entries.get(i).delaySeconds();
            results.add(EntryResult.of(() -> intake.add(content, delaySeconds)));
        }
        queue.wakePolls();
        return results;
    }

    @Override
    public List<Key> keysAhead(QueueMachine machine, Turn turn) {
        Queue queue = machine.resource();
        if (!queue.settings().fifo()
                || entries.stream().mapToLong(entry -> entry.content().size()).sum()
                        > Deduplication.MAX_BYTES_TO_LOOK_AHEAD) {
            return List.of();
        }
        Intake intake = new Intake(queue, turn);
        return intake.keysOfDuplicates(identified(intake));
    }

    private List<MessageContent> identified(Intake intake) {
        List<MessageContent> contents = new ArrayList<>(entries.size());
        try {
            entries.forEach(entry -> contents.add(intake.identify(entry.content())));
        } catch (Rejection e) {
            // On AWS a missing FIFO id fails a whole batch, and under this code.
            throw batch ? SqsError.INVALID_PARAMETER_VALUE.because(e.getMessage()) : e;
        }
        return contents;
    }
}
