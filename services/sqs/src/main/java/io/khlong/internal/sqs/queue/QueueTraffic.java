package io.khlong.internal.sqs.queue;

import io.khlong.internal.backlog.Backlog;
import io.khlong.internal.engine.handoff.Refusal;
import org.jspecify.annotations.Nullable;

/** What has happened to a queue's messages since it was loaded. It is not stored. */
public final class QueueTraffic {
    /**
     * A copy of the counters.
     *
     * @param lastReceiveAt when a receive last ended, with or without messages; zero if none has
     */
    public record Totals(
            long sent,
            long sentBytes,
            long deduplicated,
            long received,
            long emptyReceives,
            long deleted,
            long deadLettersIn,
            long deadLettered,
            long redriven,
            long movesRefused,
            long expired,
            long purged,
            long lastReceiveAt) {}

    long sent;
    long sentBytes;
    long deduplicated;
    long deleted;
    long deadLettersIn;
    long purged;

    /** Why another queue last refused a message from this one, unless a move has worked since. */
    @Nullable
    String lastRefusal;

    private long received;
    private long emptyReceives;
    private long deadLettered;
    private long redriven;
    private long movesRefused;
    private long expiredBeforePurge;

    private long lastReceiveAt;

    void received(int messages, long now) {
        received += messages;
        emptyReceives += messages == 0 ? 1 : 0;
        lastReceiveAt = now;
    }

    void moved(boolean redrive, @Nullable Refusal refusal) {
        lastRefusal = refusal == null ? null : refusal.detail();
        if (refusal != null) {
            movesRefused++;
        } else if (redrive) {
            redriven++;
        } else {
            deadLettered++;
        }
    }

    void purged(Backlog backlog) {
        Backlog.Counts counts = backlog.counts();
        purged += counts.ready() + counts.inFlight() + counts.delayed();
        expiredBeforePurge += backlog.expired();
    }

    Totals totals(Backlog backlog) {
        return new Totals(
                sent,
                sentBytes,
                deduplicated,
                received,
                emptyReceives,
                deleted,
                deadLettersIn,
                deadLettered,
                redriven,
                movesRefused,
                expiredBeforePurge + backlog.expired(),
                purged,
                lastReceiveAt);
    }
}
