package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.sqs.message.Receipt;
import io.khlong.internal.sqs.message.Received;
import io.khlong.internal.sqs.message.SourceReply;
import io.khlong.internal.sqs.source.QueueSource;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.QueueRecords;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Consumes a queue. It stores nothing: a message that is not deleted comes back when its visibility timeout ends,
 * whether the function failed or the server did. Messages stay in the queue during a batching window.
 */
final class QueueDispatcher extends Dispatcher {
    private static final int SHORTEST_TIMEOUT_SECONDS = 30;

    /** About a second. */
    private static final int LONGEST_PAUSE_EXPONENT = 10;

    private record Lease(List<Receipt> receipts, int seconds, long renewedAt) {
        long halfOverAt() {
            return renewedAt + seconds * 500L;
        }
    }

    /** Of open batches whose calls may outlast the visibility timeout, the longest unrenewed first. */
    private final Map<BatchMemory.Loan, Lease> leases = new LinkedHashMap<>();

    private QueueConcurrency concurrency = new QueueConcurrency();

    /** How many messages are thought to be ready, apart from those that are being taken. */
    private long ready;

    private int openTakes;
    private long windowEndsAt;
    private long lastTakenAt;
    private int fruitlessTakes;
    private long leftByLastTake;

    QueueDispatcher(Trigger trigger) {
        super(trigger);
    }

    @Override
    long startBatches(Turn turn) {
        long dueAt = Machine.NEVER;
        while (ready > 0) {
            if (turn.now() < windowEndsAt) {
                awaitMessages(turn, true);
                dueAt = windowEndsAt;
                break;
            }
            int ceiling = Math.min(mostBatches(), QueueConcurrency.ceiling(trigger.settings));
            if (!concurrency.allows(memory.openBatches(), ceiling, turn.now())) {
                dueAt = concurrency.nextStepAt();
                break;
            }
            BatchMemory.Loan loan = memory.tryBorrow(turn, trigger.settings);
            if (loan == null) {
                return Machine.NEVER;
            }
            take(turn, loan);
        }
        memory.stopAsking();
        if (ready == 0 && openTakes == 0) {
            awaitMessages(turn, false);
        }
        return dueAt;
    }

    private void awaitMessages(Turn turn, boolean untilFull) {
        watch(
                turn,
                () -> QueueSource.await(trigger.address, QueueRecords.limits(trigger.settings), untilFull),
                this::noticed);
    }

    private void noticed(Turn turn, SourceReply reply) {
        if (reply instanceof SourceReply.Ready found) {
            sourceAnswered(turn);
            long window = trigger.settings.windowMillis();
            // Counted from the send, so that a jump of the clock straight after it ends the window.
            windowEndsAt = found.full() || window == 0 ? 0 : Math.max(found.firstSentAt(), lastTakenAt) + window;
            ready = Math.max(1, inWholeBatches(found.messages()));
        } else if (reply instanceof SourceReply.Refused refused) {
            ready = 0;
            sourceRefused(turn, refused.reason());
        }
    }

    /** A FIFO queue's messages may be waiting for their groups, so it is asked for one batch at a time. */
    private long inWholeBatches(long messages) {
        int size = trigger.settings.batchSize();
        return Math.min(messages / size * size, QueueTarget.isFifo(trigger.settings.source()) ? size : Long.MAX_VALUE);
    }

    private void take(Turn turn, BatchMemory.Loan loan) {
        stopWatching();
        openTakes++;
        ready = Math.max(0, ready - trigger.settings.batchSize());
        ask(
                turn,
                QueueSource.take(trigger.address, QueueRecords.limits(trigger.settings), loan.room),
                (later, reply) -> taken(later, loan, reply));
    }

    private void taken(Turn turn, BatchMemory.Loan loan, @Nullable SourceReply reply) {
        openTakes--;
        if (reply instanceof SourceReply.Taken batch && !batch.messages().isEmpty()) {
            lastTakenAt = turn.now();
            fruitlessTakes = 0;
            ready = inWholeBatches(Math.max(0, batch.stillReady() - (long) openTakes * trigger.settings.batchSize()));
            send(turn, loan, batch);
            return;
        }
        loan.end();
        if (reply instanceof SourceReply.NeedsRoom needed) {
            memory.expect(needed.jsonBytes());
            ready = Math.max(1, ready);
        } else {
            // The next watch tells whether the queue is empty, gone or out of reach.
            ready = 0;
            pauseIfStuck(turn, reply instanceof SourceReply.Taken none ? none.stillReady() : 0);
        }
    }

    /** Messages that wait to be dead-lettered look ready but cannot be taken, and asking again at once would spin. */
    private void pauseIfStuck(Turn turn, long stillReady) {
        fruitlessTakes = stillReady > 0 && stillReady == leftByLastTake ? fruitlessTakes + 1 : 0;
        leftByLastTake = stillReady;
        if (fruitlessTakes > 1) {
            pauseUntil(turn.now() + (1L << Math.min(fruitlessTakes, LONGEST_PAUSE_EXPONENT)));
        }
    }

    private void send(Turn turn, BatchMemory.Loan loan, SourceReply.Taken batch) {
        loan.filled(turn, batch.messages().size(), batch.jsonBytes());
        List<Receipt> receipts =
                batch.messages().stream().map(Received::receipt).toList();
        int timeoutSeconds = Math.max(
                SHORTEST_TIMEOUT_SECONDS, Math.min(batch.visibilitySeconds(), TriggerSettings.MAX_TIMEOUT_SECONDS));
        QueueRecords records =
                new QueueRecords(trigger.settings.source(), trigger.settings.sourceArn(), batch.messages());
        if (Math.max(timeoutSeconds, trigger.settings.timeoutSeconds()) > batch.visibilitySeconds()) {
            leases.put(loan, new Lease(receipts, batch.visibilitySeconds(), turn.now()));
        }
        dispatch(turn, loan, records, timeoutSeconds, null, (later, result) -> ended(later, loan, receipts, result));
    }

    @Override
    long nextRenewalAt() {
        return leases.isEmpty() || trigger.deleted
                ? Machine.NEVER
                : leases.values().iterator().next().halfOverAt();
    }

    @Override
    void renew(Turn turn) {
        while (nextRenewalAt() <= turn.now()) {
            BatchMemory.Loan batch = leases.keySet().iterator().next();
            Lease lease = requireNonNull(leases.remove(batch));
            leases.put(batch, new Lease(lease.receipts, lease.seconds, turn.now()));
            ask(turn, QueueSource.renew(lease.receipts, lease.seconds), (later, done) -> {});
        }
    }

    private void ended(Turn turn, BatchMemory.Loan loan, List<Receipt> receipts, BatchResult result) {
        leases.remove(loan);
        switch (result.kind()) {
            case ANSWERED, NOT_NEEDED, SKIPPED -> concurrency.succeeded(memory.openBatches());
            case FAILED, TIMED_OUT, DISCONNECTED, NOT_READ, NOT_INVOKED ->
                pauseUntil(turn.now() + concurrency.failed(result.kind()));
        }
        Set<Integer> failed = Set.copyOf(result.failed());
        List<Receipt> done = IntStream.range(0, receipts.size())
                .filter(index -> !failed.contains(index))
                .mapToObj(receipts::get)
                .toList();
        trigger.activity.filtered += result.filtered().size();
        trigger.activity.delivered += done.size() - result.filtered().size();
        if (done.isEmpty()) {
            loan.end();
        } else {
            loan.sent();
            tell(turn, QueueSource.delete(done), deleted -> loan.end());
        }
    }

    @Override
    void reconsider() {
        concurrency = new QueueConcurrency();
        ready = 0;
        windowEndsAt = 0;
    }

    @Override
    void askForLag(Turn turn) {
        ask(turn, QueueSource.depth(trigger.address), (later, reply) -> {
            if (reply instanceof SourceReply.Depth depth) {
                sourceAnswered(later);
                lagMeasured(depth.messages(), depth.oldestAgeMillis());
            } else {
                lagUnknown();
            }
        });
    }
}
