package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command that one machine leaves waiting at another. See {@link Turn#watch}. Only the sender's loop touches it. */
final class Watch<R> {
    private static final long FIRST_RETRY_MILLIS = 10;
    private static final long LONGEST_RETRY_MILLIS = 1_000;

    private final Host sender;
    private final Worker worker;
    private final Address receiver;
    private final Command<?, Optional<R>> command;
    private final Function<R, Command<?, ?>> onReply;
    private @Nullable CompletableFuture<Optional<R>> waiting;
    private long retryMillis = FIRST_RETRY_MILLIS;
    private boolean cancelled;

    Watch(Host sender, Address receiver, Command<?, Optional<R>> command, Function<R, Command<?, ?>> onReply) {
        this.sender = sender;
        this.worker = sender.worker;
        this.receiver = receiver;
        this.command = command;
        this.onReply = onReply;
    }

    void start() {
        // Not inline: the sender is still in its turn.
        worker.loop.execute(this::attempt);
    }

    void cancel() {
        cancelled = true;
        if (waiting != null) {
            waiting.cancel(false);
        }
    }

    private boolean isOver() {
        return cancelled || sender.isRetired() || worker.isStopping();
    }

    private void attempt() {
        if (!isOver()) {
            waiting = worker.engine.submit(receiver, command);
            var unused = waiting.whenCompleteAsync(this::answered, worker.loop);
        }
    }

    private void answered(Optional<R> reply, @Nullable Throwable failure) {
        if (isOver()) {
            return;
        }
        if (failure == null && reply.isPresent()) {
            sender.submit(new Call<>(onReply.apply(reply.get()), worker.loop, 0));
        } else {
            retryMillis = failure == null ? FIRST_RETRY_MILLIS : Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
            worker.loop.schedule(this::attempt, retryMillis);
        }
    }
}
