package io.khlong.internal.kinesis.queue;

import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kit.OpaqueToken;
import java.nio.ByteBuffer;

/**
 * What a receipt handle holds, besides the queue and whether it is for a dead letter.
 *
 * @param sequence the record's place in the backlog
 * @param token that of this lease. It is random, so a handle cannot be guessed
 */
public record QueueReceipt(long sequence, long token) {
    private static final int BYTES = Integer.BYTES + 1 + 2 * Long.BYTES;

    public String toHandle(String queueId, boolean deadLetter) {
        return OpaqueToken.encode(ByteBuffer.allocate(BYTES)
                .putInt(queueId.hashCode())
                .put((byte) (deadLetter ? 1 : 0))
                .putLong(sequence)
                .putLong(token)
                .array());
    }

    /** Throws the reason if the text is no handle, or is one for other records than these. */
    public static QueueReceipt parse(String handle, String queueId, boolean deadLetter) {
        byte[] content = OpaqueToken.decode(handle);
        if (content == null || content.length != BYTES) {
            throw KinesisError.INVALID_ARGUMENT.because("The ReceiptHandle is not valid.");
        }
        ByteBuffer fields = ByteBuffer.wrap(content);
        if (fields.getInt() != queueId.hashCode()) {
            throw KinesisError.INVALID_ARGUMENT.because("The ReceiptHandle is from another queue.");
        }
        if ((fields.get() != 0) != deadLetter) {
            throw KinesisError.INVALID_ARGUMENT.because("The ReceiptHandle is not from "
                    + (deadLetter ? "ReceiveDeadLetterQueueRecords." : "ReceiveQueueRecords."));
        }
        return new QueueReceipt(fields.getLong(), fields.getLong());
    }
}
