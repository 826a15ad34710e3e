package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command from one machine to another, repeated until it is answered or its sender is gone. */
final class Ask<R> {
    private static final long FIRST_RETRY_MILLIS = 10;
    private static final long LONGEST_RETRY_MILLIS = 1_000;

    private final Host sender;
    private final Worker worker;
    private final Address receiver;
    private final Command<?, R> command;
    private final Consumer<R> onReply;
    private long retryMillis = FIRST_RETRY_MILLIS;

    Ask(Host sender, Address receiver, Command<?, R> command, Consumer<R> onReply) {
        this.sender = sender;
        this.worker = sender.worker;
        this.receiver = receiver;
        this.command = command;
        this.onReply = onReply;
    }

    void start() {
        worker.activity.askOpened();
        // Not inline: the sender is still in its turn.
        worker.loop.execute(this::attempt);
    }

    private void attempt() {
        if (sender.isRetired()) {
            worker.activity.askClosed();
            return;
        }
        var unused = worker.engine.submit(receiver, command).whenCompleteAsync(this::answered, worker.loop);
    }

    private void answered(R reply, @Nullable Throwable failure) {
        if (failure != null) {
            worker.loop.schedule(this::attempt, retryMillis);
            retryMillis = Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
            return;
        }
        if (!sender.isRetired()) {
            onReply.accept(reply);
        }
        worker.activity.askClosed();
    }
}
