package io.khlong.internal.kinesis.record;

import io.khlong.internal.engine.codec.ByteSlice;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A record as readers get it.
 *
 * @param partitionKey null only if the stream spread records by itself, and the producer sent none
 * @param arrivedAt epoch milliseconds, which never fall within a shard
 * @param encrypted whether the stream's encryption setting was on when the record arrived
 */
public record StreamRecord(
        String shardId,
        String sequenceNumber,
        @Nullable String partitionKey,
        long arrivedAt,
        boolean encrypted,
        byte[] data) {
    private static final int VERSION = 1;

    /** The stored form. The shard and the sequence number follow from where it is stored. */
    public static byte[] encode(@Nullable String partitionKey, long arrivedAt, boolean encrypted, byte[] data) {
        int keyBytes = Encoder.sizeOfText(partitionKey);
        int expectedBytes = 2 + Encoder.sizeOfNumber(arrivedAt) + keyBytes + Encoder.sizeOfBytes(data.length);
        return new Encoder(VERSION, expectedBytes)
                .number(arrivedAt)
                .flag(encrypted)
                .optionalText(partitionKey)
                .bytes(data)
                .toBytes();
    }

    public static StreamRecord decode(String shardId, String sequenceNumber, ByteSlice stored) {
        Decoder in = stored.decoder(VERSION);
        long arrivedAt = in.number();
        boolean encrypted = in.flag();
        return new StreamRecord(shardId, sequenceNumber, in.optionalText(), arrivedAt, encrypted, in.bytes());
    }

    public static long arrivalOf(ByteSlice stored) {
        return stored.decoder(VERSION).number();
    }
}
