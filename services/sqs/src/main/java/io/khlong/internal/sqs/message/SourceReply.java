package io.khlong.internal.sqs.message;

import java.util.List;

/** What a queue tells a service that consumes it. */
public sealed interface SourceReply {
    /**
     * Messages can be taken.
     *
     * @param full whether there are enough of them to fill a batch
     * @param firstSentAt when the one that is next was sent
     */
    record Ready(long messages, boolean full, long firstSentAt) implements SourceReply {}

    /**
     * Messages that are now in flight. There may be none.
     *
     * @param stillReady how many were left. In a FIFO queue they may all be waiting for their groups
     */
    record Taken(List<Received> messages, long jsonBytes, long stillReady, int visibilitySeconds)
            implements SourceReply {}

    /** Nothing was taken, because the batch needs more memory than was offered. */
    record NeedsRoom(long jsonBytes) implements SourceReply {}

    /** The messages that are ready or in flight. The age is zero if there are none. */
    record Depth(long messages, long oldestAgeMillis) implements SourceReply {}

    /** The queue does not exist, or its policy refuses the consumer. */
    record Refused(String reason) implements SourceReply {}
}
