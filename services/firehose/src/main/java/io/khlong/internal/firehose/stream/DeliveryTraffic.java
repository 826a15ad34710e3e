package io.khlong.internal.firehose.stream;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What has gone through a delivery stream since it was loaded, and its latest failures. It is not stored. */
public final class DeliveryTraffic {
    private static final int MAX_SETBACKS = 20;

    /**
     * A copy of the counters.
     *
     * @param errorRecords those sent to the error output, by processing or by a destination that would not take them
     * @param expiredRecords those that outlasted the source stream's retention before they were read
     */
    public record Totals(
            long incomingRecords,
            long incomingBytes,
            long deliveredRecords,
            long backedUpRecords,
            long errorRecords,
            long failedAttempts,
            long expiredRecords) {}

    /** An attempt that failed. */
    public record Setback(long at, Lane lane, Failure failure) {}

    private final Deque<Setback> setbacks = new ArrayDeque<>(0);
    private long incomingRecords;
    private long incomingBytes;
    private long deliveredRecords;
    private long backedUpRecords;
    private long errorRecords;
    private long failedAttempts;

    private long expiredRecords;

    void expiredAtSource(long records) {
        expiredRecords += records;
    }

    void accepted(BufferedRecord record) {
        incomingRecords++;
        incomingBytes += record.data().length;
    }

    void attemptEnded(long now, AttemptOutcome outcome, AttemptResult result) {
        errorRecords += result.errors();
        deliveredRecords += result.delivered();
        backedUpRecords += result.lane() == Lane.BACKUP ? result.settled() : 0;
        if (outcome instanceof AttemptOutcome.Failed failed) {
            failedAttempts++;
            setbacks.addFirst(new Setback(now, result.lane(), failed.failure()));
            if (setbacks.size() > MAX_SETBACKS) {
                setbacks.removeLast();
            }
        }
    }

    Totals totals() {
        return new Totals(
                incomingRecords,
                incomingBytes,
                deliveredRecords,
                backedUpRecords,
                errorRecords,
                failedAttempts,
                expiredRecords);
    }

    List<Setback> setbacks() {
        return List.copyOf(setbacks);
    }
}
