package io.khlong.internal.sns.delivery;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.backlog.BacklogScan;
import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The commands that {@link Undelivered} takes. */
public final class UndeliveredCommands {
    private static final long MAX_BYTES_READ = 1 << 20;
    private static final int MAX_MESSAGES_READ = 256;

    private UndeliveredCommands() {}

    /** For a message that went straight to a phone or device, and never had a courier. */
    public record Keep(byte[] message) implements Command<Undelivered, Done> {
        @Override
        public Done run(Undelivered undelivered, Turn turn) {
            turn.requireSpace();
            undelivered.keep(turn, message);
            return Done.DONE;
        }
    }

    public record Count() implements Command<Undelivered, Optional<Long>> {
        @Override
        public Optional<Long> run(Undelivered undelivered, Turn turn) {
            return Optional.ofNullable(undelivered.backlog())
                    .map(backlog -> backlog.counts().ready());
        }
    }

    public record Size() implements Command<Undelivered, Optional<Long>> {
        @Override
        public Optional<Long> run(Undelivered undelivered, Turn turn) {
            return Optional.ofNullable(undelivered.backlog()).map(Backlog::bytes);
        }
    }

    /** Null stands for any. */
    public record Selection(
            @Nullable String topicName,
            @Nullable UUID subscriptionId,
            @Nullable UUID messageId) {
        boolean includes(UndeliveredMessage message) {
            return (topicName == null || topicName.equals(message.topic().resource()))
                    && (subscriptionId == null || subscriptionId.equals(message.subscriptionId()))
                    && (messageId == null || messageId.equals(message.messageId()));
        }
    }

    public record Found(long position, UndeliveredMessage message) {}

    /**
     * Oldest first.
     *
     * @param next where to go on, or null after the newest
     * @param end the position that the next message to arrive will have
     */
    public record Page(List<Found> found, @Nullable Long next, long end) {}

    /** It reads a bounded amount, so a page can be empty although there are more. */
    public record Read(Selection selection, long from) implements Command<Undelivered, Page> {
        @Override
        public Page run(Undelivered undelivered, Turn turn) {
            Backlog backlog = undelivered.backlog();
            if (backlog == null) {
                return new Page(List.of(), null, 0);
            }
            if (turn.replyAllowance() <= 0) {
                throw turn.giveWay();
            }
            BacklogScan.Stretch stretch = backlog.survey().from(turn, from);
            List<Found> found = new ArrayList<>();
            long next = stretch.next();
            long bytes = 0;
            int read = 0;
            for (Slot slot : stretch.slots()) {
                if (bytes >= MAX_BYTES_READ || read++ == MAX_MESSAGES_READ) {
                    next = slot.sequence();
                    break;
                }
                bytes += slot.size();
                UndeliveredMessage message =
                        UndeliveredMessage.decode(backlog.entryOf(turn, slot).toBytes());
                if (selection.includes(message)) {
                    found.add(new Found(slot.sequence(), message));
                }
            }
            turn.replyHolds(bytes);
            return new Page(found, next == Machine.NEVER ? null : next, backlog.nextSequence());
        }
    }

    public record Remove(List<Long> positions) implements Command<Undelivered, Done> {
        @Override
        public Done run(Undelivered undelivered, Turn turn) {
            Backlog backlog = undelivered.backlog();
            if (backlog != null) {
                backlog.find(turn, positions).values().forEach(backlog::remove);
            }
            return Done.DONE;
        }
    }
}
