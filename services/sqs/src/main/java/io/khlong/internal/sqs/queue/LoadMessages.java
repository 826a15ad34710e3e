package io.khlong.internal.sqs.queue;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.message.MessageContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds messages from a dump, in order, as far as the first that the queue refuses. */
public record LoadMessages(List<Entry> entries) implements Command<QueueMachine, LoadMessages.Loaded> {
    public record Entry(MessageContent content, @Nullable String deadLetterSource) {}

    /**
     * How many were added.
     *
     * @param reason why the next one was refused, or null if all were added
     * @param maxMessageBytes the queue's limit, to which all but dead letters are held
     */
    public record Loaded(int loaded, @Nullable String reason, int maxMessageBytes) {}

    @Override
    public Loaded run(QueueMachine machine, Turn turn) {
        Queue queue = machine.resource();
        turn.requireSpace();
        Intake intake = new Intake(queue, turn);
        int loaded = 0;
        String reason = null;
        try {
            for (Entry entry : entries) {
                intake.restore(entry.content(), entry.deadLetterSource());
                loaded++;
            }
        } catch (Rejection e) {
            reason = e.getMessage();
        }
        queue.wakePolls();
        return new Loaded(loaded, reason, queue.settings().maximumMessageBytes());
    }
}
