package io.khlong.internal.triggers.event;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;

/**
 * Records of a shard that a trigger has passed without a successful call.
 *
 * @param startSequenceNumber empty for records that had expired, as the other is
 * @param records zero if their number is not known
 * @param destination the ARN that was told, or empty
 * @param refusal why the destination did not take the notice, or empty
 */
public record SkippedRange(
        long at,
        String shardId,
        String startSequenceNumber,
        String endSequenceNumber,
        long records,
        String condition,
        String destination,
        String refusal) {
    public static final String RETRIES_EXHAUSTED = "RetryAttemptsExhausted";
    public static final String TOO_OLD = "RecordAgeExceeded";
    public static final String TOO_LARGE = "MaximumPayloadSizeExceeded";
    public static final String EXPIRED = "RecordsExpired";

    private static final int VERSION = 1;

    public SkippedRange refused(String reason) {
        return new SkippedRange(
                at, shardId, startSequenceNumber, endSequenceNumber, records, condition, destination, reason);
    }

    public byte[] encode() {
        return new Encoder(VERSION)
                .number(at)
                .text(shardId)
                .text(startSequenceNumber)
                .text(endSequenceNumber)
                .number(records)
                .text(condition)
                .text(destination)
                .text(refusal)
                .toBytes();
    }

    public static SkippedRange decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new SkippedRange(
                in.number(), in.text(), in.text(), in.text(), in.number(), in.text(), in.text(), in.text());
    }
}
