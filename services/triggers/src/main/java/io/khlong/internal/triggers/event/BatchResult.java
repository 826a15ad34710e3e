package io.khlong.internal.triggers.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch. The lists hold places in it, in order.
 *
 * @param problem empty if there was none
 * @param answer the start of what a function said of the problem. It can quote the records, so it is never logged
 * @param status of the reply, or zero if there was none
 * @param failed the records that have to be sent again
 * @param filtered those that the filter kept from the function
 */
public record BatchResult(
        Kind kind,
        String problem,
        String answer,
        int status,
        List<Integer> failed,
        List<Integer> filtered,
        @Nullable Skip skip) {
    public enum Kind {
        /** No record passed the filter. */
        NOT_NEEDED,
        /** The function succeeded, though it may have reported some records as failed. */
        ANSWERED,
        FAILED,
        TIMED_OUT,
        /** The connection ended after the event was sent: the function has crashed, or had just closed an idle one. */
        DISCONNECTED,
        /** The time ran out before the function had taken the event. */
        NOT_READ,
        /** The function could not be called, which is no fault of the records. */
        NOT_INVOKED,
        /** The records have been given up. */
        SKIPPED
    }

    /** {@code handover} is for the queue or topic that has to be told, and is empty if there is none. */
    public record Skip(SkippedRange range, byte[] handover) {}

    public static BatchResult of(Kind kind, String problem, int status, List<Integer> failed) {
        return new BatchResult(kind, problem, "", status, failed, List.of(), null);
    }

    public BatchResult withFiltered(List<Integer> indexes) {
        return new BatchResult(kind, problem, answer, status, failed, indexes, skip);
    }

    public BatchResult withAnswer(String text) {
        return new BatchResult(kind, problem, text, status, failed, filtered, skip);
    }
}
